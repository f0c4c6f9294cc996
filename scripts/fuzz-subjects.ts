import { equal, ok } from 'node:assert/strict';
import {
  type FileStat,
  hunkLines,
  parseDiff,
  parseFindings,
  parseVerdict,
  planDiff,
} from '../packages/core/src/index.js';

export interface Subject {
  /** Valid inputs to start from. */
  seeds: string[];
  /** Parses an input and asserts what must hold of the result. It may refuse with a `RefuteError`. */
  check(input: string): void;
}

const HUNK = '@@ -1,3 +1,3 @@ main()\n a\n-b\n+c\n\n';
const GIT = `diff --git a/x y.ts b/x y.ts\nindex 1..2 100644\n--- a/x y.ts\t\n+++ b/x y.ts\t\n${HUNK}`;

const diff: Subject = {
  seeds: [
    GIT,
    GIT.replaceAll('\n', '\r\n'),
    GIT.replace(/^.+/gm, '\x1b[1m$&\x1b[m'),
    `From ${'a'.repeat(40)} Mon Sep 17\nSubject: x\n\n---\n x | 2 +-\n\n${GIT}-- \n2.39\n`,
    'diff --git a/a "b/\\303\\251"\nold mode 100644\nnew mode 100755\nrename from a\nrename to "\\303\\251"\n',
    'commit abcdef1\n\n    x\n\ndiff --git a/p b/p\nnew file mode 100644\nBinary files /dev/null and b/p differ\n',
    'diff --cc m\n--- a/m\n+++ b/m\n@@@ -1,2 -1,2 +1,2 @@@\n  a\n- b\n -c\n++d\n',
    `Index: s\n=====\n--- s\t(revision 1)\n+++ s\t(working copy)\n${HUNK}\nProperty changes on: s\n___\nAdded: x\n+*\n`,
    "=== renamed file 'a' => 'b'\n--- a\n+++ b\n@@ -0,0 +1 @@\n+x\n\\ No newline at end of file\n",
    `Only in d: e\nFiles a and b differ\nSubmodule s 1234567..89abcde:\n--- yarn.lock 2020-01-01 00:00\n+++ yarn.lock\n${HUNK}`,
  ],
  check(input) {
    const files = parseDiff(input);
    for (const { path, hunks, added, removed } of files) {
      ok(path, 'a file has no path');
      const kinds = hunks.flatMap(hunkLines).map((line) => line.kind);
      equal(kinds.filter((kind) => kind === 'added').length, added, 'added lines are miscounted');
      equal(kinds.filter((kind) => kind === 'removed').length, removed, 'removed lines are miscounted');
    }
    const maxBytes = 100 + (input.length % 400);
    const { targets, omitted } = planDiff(files, { maxBytes });
    ok(
      targets.every((target) => Buffer.byteLength(target.text) <= maxBytes),
      'a part is too large',
    );
    const planned = [...targets.flatMap((target) => target.files ?? []), ...omitted];
    equal(totals(planned), totals(files), 'the plan loses lines or files');
  },
};

function totals(files: FileStat[]): string {
  const sum = (field: 'added' | 'removed'): number => files.reduce((lines, file) => lines + file[field], 0);
  return `${new Set(files.map((file) => file.path)).size} files, +${sum('added')} -${sum('removed')}`;
}

const PLACE = { artifactLocation: { uri: 'a%20b.ts', index: 0 }, region: { startLine: 1 } };
const DIAGNOSTIC = { message: 'm', location: { path: 'a', range: { start: { line: 1 } } }, severity: 1 };

const findings: Subject = {
  seeds: [
    ...[
      {
        version: '2.1.0',
        runs: [
          {
            tool: { driver: { rules: [{ id: 'r', messageStrings: { m: { text: 'x {0}' } } }] } },
            results: [
              {
                ruleIndex: 0,
                message: { id: 'm', arguments: ['y'] },
                locations: [{ physicalLocation: PLACE }],
              },
            ],
          },
        ],
      },
      [{ filePath: 'a.js', messages: [{ message: 'm', line: 2, ruleId: 'r', severity: 2 }] }],
      { errors: [], results: [{ check_id: 'c', path: 'a', start: { line: 1 }, extra: { message: 'm' } }] },
      { diagnostics: [DIAGNOSTIC] },
      { files: { 'a.md': [{ Message: 'm', range: { start: { line: 0, character: 0 } } }] }, errors: [] },
      [{ diff_hunk: '@@\n+x', path: 'a', line: 1, body: 'b' }],
      {
        findings: [
          'a/b.ts:1 is wrong',
          { Title: 't', location: 'a.ts (f)', lines: [1], confidence: 'HUNCH' },
        ],
      },
      { schemaVersion: 1, command: 'verify', findings: [{ original_title: 't', original: 'o' }], leads: [] },
      { type: 'result', session_id: 's', result: '```json\n["a"]\n```' },
    ].map((document) => JSON.stringify(document)),
    `${JSON.stringify(DIAGNOSTIC)}\n`.repeat(2),
    '# Review\n\n- [HUNCH] `src/a.ts:12` calls `f()`\n  twice\n1. **High** b/c.py line 3\nwraps\n',
    '## Bug 1: x\n\n**File:** a.ts#L3\n* Severity: low\n```ts\nf()\n```\n### Impact\ntext\n',
    '| file | issue |\n|---|---|\n| a.ts:1 | m |\n',
    'One claim, with a comma.\nsrc/a.cs(1,2): another\n',
    'error[E1]: m\n --> a.rs:1:2\n  |\n1 | f();\n  | ^^^\nb.c:3:1: warning: m [-Wx]\n::error file=a,line=1::m%0An\n',
    'a.js\n  2:1  error  m  r\nIn a.sh line 3:\nf\n^-- SC1 (info): m\nFound 2 errors.\n',
    '=========\nFile: a.ts\nLine: 3\nComment:\nm\n',
  ],
  check(input) {
    for (const { title, location, original } of parseFindings(input).findings) {
      ok(title.trim() && !title.includes('\n'), 'a title is not one line');
      ok(original !== undefined, 'a finding lost its original');
      if (!location) continue;
      ok(location.file, 'a place has no file');
      ok(
        location.line === null || (Number.isSafeInteger(location.line) && location.line > 0),
        'a line is no line',
      );
    }
  },
};

const VOTE = JSON.stringify({
  explanation: 'It fails on {2}.',
  abstain: false,
  severity: 'major',
  refuted: true,
  confidence: 0.9,
  killShot: 'Two is "even".',
  citation: { file: 'a.ts', line: 1, quote: 'return n % 2;' },
});

const reply: Subject = {
  seeds: [
    VOTE,
    `<think>Perhaps {"refuted": false}.</think>\nHere it is:\n\`\`\`json\n${VOTE}\n\`\`\`\n`,
    '{"reasoning":"Fine.","severity":"None","refuted":"false","confidence":"90","killShot":""}',
  ],
  check(input) {
    const { refuted, confidence, severity } = parseVerdict(input);
    ok(/refuted/i.test(input), 'a vote was invented');
    equal(typeof refuted, 'boolean', 'refuted is no boolean');
    ok(confidence >= 0 && confidence <= 1, 'confidence is out of range');
    ok(['fatal', 'major', 'minor', 'none'].includes(severity), 'the severity is unknown');
  },
};

export const SUBJECTS: Record<string, Subject> = { diff, findings, reply };
