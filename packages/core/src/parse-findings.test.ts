import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatLocation, parseFindings } from './index.js';

const read = (input) => parseFindings(typeof input === 'string' ? input : JSON.stringify(input, null, 1));
const brief = (input) =>
  read(input).findings.map(({ title, location }) =>
    location ? `${title} @ ${formatLocation(location)}` : title,
  );
const sarif = (run) => ({ version: '2.1.0', runs: [{ tool: { driver: { name: 't' } }, ...run }] });
const DIAGNOSTIC = { message: 'Bad', location: { path: 'src/a.ts', range: { start: { line: 12 } } } };
const COMMENT = {
  body: 'Bad',
  path: 'src/a.ts',
  start_line: 12,
  line: 14,
  position: 3,
  diff_hunk: '@@\n+f()',
};

describe('JSON findings', () => {
  it.each([
    [
      'eslint',
      [
        { filePath: 'clean.ts', messages: [] },
        { filePath: 'src/a.ts', messages: [{ message: 'Bad', line: 12 }] },
      ],
    ],
    [
      'eslint',
      { results: [{ filePath: 'src/a.ts', messages: [{ message: 'Bad', line: 12 }] }], metadata: {} },
    ],
    [
      'semgrep',
      { results: [{ check_id: 'r', path: 'src/a.ts', start: { line: 12 }, extra: { message: 'Bad' } }] },
    ],
    ['rdjson', { source: { name: 't' }, diagnostics: [DIAGNOSTIC] }],
    ['rdjson', DIAGNOSTIC],
    ['rdjson', { diagnostics: [{ message: 'Bad', location: { path: 'src/a.ts', start: { line: 12 } } }] }],
    ['github', [COMMENT]],
    ['github', `[]${JSON.stringify([COMMENT])}`],
    [
      'json',
      {
        findings: [
          { title: 'Bad', code_location: { absolute_file_path: 'src/a.ts', line_range: { start: 12 } } },
        ],
      },
    ],
    [
      'json',
      {
        findings: [
          { description: 'Bad', exploit_scenario: 'x', file: 'src/a.ts', line: 12, confidence: 0.9 },
        ],
      },
    ],
    [
      'json',
      {
        type: 'result',
        session_id: 's',
        result: 'Found:\n```json\n[{"claim":"Bad","path":"src/a.ts:12"}]\n```',
      },
    ],
    ['json', { Summary: 'Bad', 'File Path': 'src/a.ts', LINE: 'L12-14' }],
    ['json', { summary: 'Two files read', bugs: [{ message: 'Bad', location: 'src/a.ts:12:3' }] }],
    ['json', [{ message: 'Bad', filename: 'src/a.ts', location: { row: 12 } }]],
    ['json', '\ufeff\r\n{"body":"Bad","files":["src/a.ts#L12"]}\r\n\r\n'],
  ])('tells %s by content: %j', (format, input) => {
    expect([read(input).format, brief(input)]).toEqual([format, ['Bad @ src/a.ts:12']]);
  });

  it.each(['1400', '1,400', '1\u00a0400', '1.40E+03', '１４００', '1400.0', 'L1400-1410', [1400, 1410]])(
    'reads the line %j',
    (line) => {
      expect(brief({ title: 'Bad', file: 'a.ts', line })).toEqual(['Bad @ a.ts:1400']);
    },
  );

  it('keeps symbols, labels, severities, details and the entry itself', () => {
    const entry = {
      title: 'Bad',
      body: 'Why',
      location: 'src/a.ts (save)',
      severity: 'High',
      confidence: 'verified',
    };
    expect(read([entry]).findings).toEqual([
      {
        title: 'Bad',
        description: 'Why',
        location: { file: 'src/a.ts', line: null },
        quote: 'save',
        severity: 'High',
        confidence: 'VERIFIED',
        original: entry,
      },
    ]);
  });

  it('follows SARIF references, and keeps the very results', () => {
    const rule = {
      id: 'R1',
      messageStrings: { m: { text: '{0} is {{unused}}' } },
      defaultConfiguration: { level: 'error' },
    };
    const result = {
      rule: { index: 0, toolComponent: { index: 0 } },
      message: { id: 'm', arguments: ['x'] },
      locations: [{ physicalLocation: { artifactLocation: { index: 0 }, region: { startLine: 3 } } }],
    };
    const tool = { driver: {}, extensions: [{ rules: [rule] }] };
    const { findings, document } = read(
      sarif({ tool, artifacts: [{ location: { uri: 'caf%C3%A9%20100%.ts' } }], results: [result] }),
    );
    expect(findings).toMatchObject([
      { title: 'x is {unused}', rule: 'R1', severity: 'error', location: { file: 'café 100%.ts', line: 3 } },
    ]);
    expect(findings[0].original).toBe(document.runs[0].results[0]);
  });

  it.each([
    [[]],
    [{ findings: [] }],
    [{ diagnostics: [] }],
    [sarif({ results: [] })],
    [[{ filePath: 'a', messages: [] }]],
  ])('reads %j as no findings', (input) => expect(brief(input)).toEqual([]));

  it('gives back every claim of a list, of JSON Lines or of a stream', () => {
    const claims = fc.array(fc.stringMatching(/^a[a-z"\\{}[\],: ]*z$/), { minLength: 1 });
    fc.assert(
      fc.property(claims, (titles) => {
        const stream = (indent) => titles.map((title) => JSON.stringify({ title }, null, indent)).join('\n');
        for (const input of [titles, stream(0), stream(2)]) expect(brief(input)).toEqual(titles);
      }),
    );
  });
});

describe('findings in text', () => {
  it.each([
    [
      'One, with a comma.\r\n\r\n[1] Two at 10:30\rNode.js calls list.get(0)',
      ['One, with a comma.', '[1] Two at 10:30', 'Node.js calls list.get(0)'],
    ],
    ['One\n- Two\nThree', ['One', 'Two', 'Three']],
    ['[HUNCH] One\n[1, 2].sort() sorts text', ['[HUNCH] One', '[1, 2].sort() sorts text']],
    ['# Claims\nOne\nTwo in a.ts:2\nThree', ['One', 'Two in a.ts:2 @ a.ts:2', 'Three']],
    ['\x1b[1ma.c:3:1:\x1b[0m leak\nb.cs(4,2): null', ['a.c:3:1: leak @ a.c:3', 'b.cs(4,2): null @ b.cs:4']],
    [
      '# Review\n\nI read it.\n\n## High\n1. One\n   - why\n2) Two\nwraps\n\n## Summary\n- 2 bugs',
      ['One', 'Two'],
    ],
    ['# Review\nFile: a.ts\n\n- One\n- [ ] Two', ['One', 'Two']],
    ['## `src/a.ts`\n* One\n* Two, b.py line 3', ['One @ src/a.ts', 'Two, b.py line 3 @ b.py:3']],
    [
      '# Vuln 1: XSS: `a.py:4`\n\n* Severity: High\n* Description: x\n\n# Vuln 2: SQL\n* File: b.py\n* Line: 5',
      ['Vuln 1: XSS: `a.py:4` @ a.py:4', 'Vuln 2: SQL @ b.py:5'],
    ],
    [
      '## Leak\n**Location:** `a.ts:1`\n### Steps\n1. Open\n2. Close\n## Race\nFile: b.ts',
      ['Leak @ a.ts:1', 'Race @ b.ts'],
    ],
    ['- One\n```diff\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n- a\n```\n- Two', ['One', 'Two']],
    ['## Leak\nFile: a.ts\n## Race\nTwo threads write.\n## Summary\nTwo bugs.', ['Leak @ a.ts', 'Race']],
    ['```\n- One\n- Two\n```\n', ['One', 'Two']],
    ['| # | File | Issue |\n|--|--|--|\n| 1 | `a.ts:1` | a \\| b |', ['a | b @ a.ts:1']],
    ['- One\n\n## Refuted by Refuter\n- Two\n\n## Review Integrity\nRefuter pass: yes', ['One']],
  ])('reads %j', (text, expected) => expect(brief(text)).toEqual(expected));

  it('finds the place, the code and the labels of an item', () => {
    expect(
      read('- [VERIFIED] **High** `app/[id]/page.tsx:12-14` calls `save()`\n  twice').findings,
    ).toMatchObject([
      {
        location: { file: 'app/[id]/page.tsx', line: 12 },
        quote: 'save()',
        confidence: 'VERIFIED',
        severity: 'High',
        description: 'twice',
      },
    ]);
  });

  // The fuzzer's find: looking for fenced JSON took quadratic time, which here would be hours.
  it('passes over a long run of backticks', () => {
    expect(() => read(`x\n\`\`\`\n${'`'.repeat(2_000_000)}\nx`)).toThrow(/100 kB|fence/);
  });
});

describe('bad findings', () => {
  it.each([
    [' \n', /are empty/],
    ['[\n{"title": "a"},\n{"title": "b"', /broken JSON, from line 3/],
    ['{"title":"a"}\n{"title":"b",}\n', /broken JSON, from line 2/],
    ["[{'title': 'a'}]", /broken JSON/],
    ['[{"title":"a"}]\nDone in 2s', /broken JSON, from line 2/],
    ['> eslint -f json\n\n[{"filePath":"a","messages":[]}]', /mix JSON with other text/],
    ['--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n', /a diff, not findings/],
    ['<?xml version="1.0"?>\n<checkstyle/>', /SARIF, JSON or CSV/],
    ['- One\n```\ncode\n- Two', /never closed/],
    [[{ title: 'a' }, { file: 'a.ts', line: 1 }], /Finding 2 has no text/],
    [[1, 2], /Finding 1 has no text/],
    [{ findings: null }, /holds no findings/],
    [sarif({}), /run 1 has no results/],
    [sarif({ results: [], invocations: [{ executionSuccessful: false }] }), /did not finish/],
    [{ results: [], errors: [{ level: 'error' }] }, /errors and no results/],
    [{ message: 'Not Found', documentation_url: 'x' }, /error from GitHub/],
    [{ schemaVersion: 1, command: 'panel', results: [] }, /report is damaged/],
  ])('refuses %j', (input, message) => {
    expect(() => read(input)).toThrow(
      expect.objectContaining({ code: 'input', message: expect.stringMatching(message) }),
    );
  });

  it.each([
    ['lines', (size) => 'A claim\n'.repeat(size)],
    ['a Markdown list', (size) => '- A claim\n'.repeat(size)],
    ['JSON Lines', (size) => '{"title":"a"}\n'.repeat(size)],
    ['a JSON list', (size) => Array(size).fill('a')],
    [
      'SARIF',
      (size) => sarif({ results: Array(size).fill({ message: { text: 'a' }, locations: [{}, {}] }) }),
    ],
    [
      'ESLint',
      (size) =>
        Array(size)
          .fill([
            { filePath: 'a', messages: [{ message: 'a' }] },
            { filePath: 'b', messages: [] },
          ])
          .flat(),
    ],
  ])('takes 10,000 findings as %s, and no more', (_, make) => {
    expect(read(make(10_000)).findings).toHaveLength(10_000);
    expect(() => read(make(10_001))).toThrow(/10,000 findings/);
  });

  it('counts findings before it parses them, and bounds nesting', () => {
    expect(() => read(`[${'{},'.repeat(20_000)} broken`)).toThrow(/10,000 findings/);
    expect(() => read('['.repeat(1000))).toThrow(/deeply nested/);
  });
});

it("reads no findings from a Review Integrity section only in refute's own report of none", () => {
  const foot = '\n\n## Review Integrity\n\nRefuter pass: no';
  expect(parseFindings(`# NO FINDING STANDS: none was given${foot}`).findings).toEqual([]);
  expect(parseFindings(`## Findings\n\nThe login has no rate limit.${foot}`).findings[0]).toMatchObject({
    title: 'The login has no rate limit.',
  });
});

it.each([{ claim: 'Leak' }, { title: 'Leak', file: 'a.js' }])('does not lose %j to its comments', (entry) => {
  for (const comments of [[], ['Seen']])
    expect(parseFindings(JSON.stringify({ ...entry, comments })).findings).toMatchObject([{ title: 'Leak' }]);
});

it('does not take a review that failed for a clean one', () => {
  expect(() => parseFindings('{"findings": [], "error": "timeout"}')).toThrow(/did not finish/);
  expect(parseFindings('{"findings": [], "error": null}').findings).toEqual([]);
});
