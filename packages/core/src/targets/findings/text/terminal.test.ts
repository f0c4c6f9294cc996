import { expect, it } from 'vitest';
import { parseFindings } from '../../../index.js';

const titles = (text) => parseFindings(text).findings.map(({ title }) => title);

it.each([
  [
    'a place first',
    "a.x: In function 'f':\na.x:7:2: warning: Bad [R1]\n    7 | f();\n      | ^~~\nb.x:1:1: note: declared here\n1 warning generated.",
  ],
  ['brackets', 'a.x(7,2): error R1: Bad\n  Because of this.\n    And this.'],
  ['colours', '\x1b[96ma.x\x1b[0m:7:2 - error R1: Bad\n\n7 f();\n  ~~~~\n\nFound 1 error in a.x:7'],
  ['echoed code', 'a.x:7:2: Bad (R1)\nf(b.x:3)\n^\n1 issues:\n* vet: 1'],
  [
    'an arrow',
    'error[R1]: Bad\n --> a.x:7:2\n  |\n7 | f();\n  | ^\nnote: defined here\n --> b.x:1:1\n\nerror: aborting due to 1 previous error',
  ],
  [
    'a drawing',
    '  ! R1 Bad\n   ,-[a.x:7:2]\n 7 | f();\n   : ^^\n   `----\n  help: Mend it.\nFinished in 2ms',
  ],
  ['a place below', '1 issue(s) found:\n\nWarning: Bad (R1)\n\n  on a.x line 7:\n   7: f()\n'],
  ['a message below', 'a.x:7 in public function `f`:\n        R1: Bad'],
  ['a caret', 'In a.x line 7:\nf $x\n  ^-- R1 (info): Bad'],
  ['rows', '> app@1 lint\n\na.x\n   7:2  error  Bad  R1\n\n✖ 1 problem (1 error, 0 warnings)'],
  [
    'a workflow command',
    '::group::Lint\n::error title=lint (R1),file=a.x,line=7::Bad%0Areally\n::endgroup::',
  ],
  [
    'links and an arrowhead',
    'warning[\x1b]8;;https://example.com\x1b\\R1\x1b]8;;\x1b\\]: Bad\n  ╭▸ a.x:7:2\n7 │ f();\n  ├ help: Mend it.\n7 + g();\n  ╰╴',
  ],
  ['a bare place below', 'R1 Bad\na.x:7:2'],
  ['a place in brackets', 'Results:\n[a.x:7] - R1 (CWE-1): Bad\n  > 7: f()'],
  ['a recap', 'a.x(7,2): warning R1: Bad\nBuild succeeded.\na.x(7,2): warning R1: Bad\n    1 Warning(s)'],
  ['a tally', 'a.x:7:2 - Bad (R1)\nLint: Files checked: 1, Issues found: 1 in 1 file.'],
  ['a fence around it', '```\na.x:7:2: R1 Bad\n  |\n```'],
])('reads one finding from output with %s', (_, text) => {
  for (const saved of [text, `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`]) {
    expect(parseFindings(saved).findings).toMatchObject([
      { title: expect.stringContaining('Bad'), location: { file: 'a.x', line: 7 }, rule: 'R1' },
    ]);
  }
});

it('reads blocks of labelled lines', () => {
  const block = (line) => `==========\nFile: a.x\nLine: ${line} to 9\n\nComment:\nBad\n\nWhy\n\n\n`;
  expect(parseFindings(`Starting...\n${block(3)}${block(7)}Over`).findings).toMatchObject([
    { title: 'Bad', description: 'Why', location: { file: 'a.x', line: 3 } },
    { title: 'Bad', description: 'Why', location: { file: 'a.x', line: 7 } },
  ]);
});

it.each([
  'Success: no issues found in 3 source files',
  'All checks passed!',
  'Inspecting 2 files\n..\n\n2 files inspected, no offenses detected',
  '✔ 0 errors, 0 warnings and 0 suggestions in 1 file.',
  '![ok](https://example.com/ok.svg)\n\n**LGTM** 👍',
  '## Summary\n- Adds a cache\n\n## Findings\nNo issues found.',
])('reads %j as no findings', (text) => expect(titles(text)).toEqual([]));

it.each([
  [
    [
      '3 errors in the parser are swallowed.',
      'No errors are logged when a save fails.',
      'Checking input is skipped.',
    ],
  ],
  [['Login failed', 'Approved orders can be edited.', 'None of the tests pass']],
  [['No issues found, but the cache is stale.']],
  [['src/a.ts:3: error handling is missing', 'The cache is never cleared.']],
  [['<script> tags are not escaped']],
])('keeps %j as claims', (claims) => expect(titles(claims.join('\n'))).toEqual(claims));

it("takes a reviewer's count for the lead-in that it is", () => {
  expect(titles('Found 2 issues:\n\n- One in a/b.x:3\n- Two')).toEqual(['One in a/b.x:3', 'Two']);
});

it('names the prose beside a list', () => {
  expect(
    parseFindings('# Design\n\nWe shard by user.\nIt is fast.\n\n- One\n\nIt never fails.'),
  ).toMatchObject({
    findings: [{ title: 'One' }],
    notTaken: ['We shard by user.', 'It never fails.'],
  });
});

it('finds the place in a link below an item', () => {
  const { findings } = parseFindings('1. One\n\nhttps://github.com/o/r/blob/abc1/src/a.x#L3-L5\n\n2. Two');
  expect(findings).toMatchObject([
    { title: 'One', location: { file: 'src/a.x', line: 3 } },
    { title: 'Two' },
  ]);
});

it.each([
  ['┌───┐\n│ 1 │\n└───┘\n  a.x\n   Bad\n   3┆ f()', /SARIF, JSON or Checkstyle/],
  ['Something in a.x\nFound 2 errors.', /SARIF, JSON or Checkstyle/],
  ['sh: 1: lint: not found', /did not finish/],
  ['error TS18003: No inputs were found.', /did not finish/],
  ['Traceback (most recent call last):\n  File "a.py", line 3\nValueError', /did not finish/],
  ['\n<Bugs version="1"><Bug/></Bugs>', /SARIF, JSON or CSV/],
])('refuses %j', (text, cure) => expect(() => parseFindings(text)).toThrow(cure));

it.each([
  ' INFO 0 errors',
  '3 files would be left unchanged.',
  'Lint: Files checked: 1, Issues found: 0 in 0 files.',
  'lint..............Passed',
])('takes the tally %j for a clean run', (text) => expect(titles(text)).toEqual([]));

it('refuses bare places, whose messages could be on either side', () => {
  expect(() => titles('a.x:1:1\nOne is bad\na.x:7:2\nTwo is bad')).toThrow(/SARIF/);
});

it('starts paths from the folder that the output names', () => {
  const bases = (text) => parseFindings(text).findings.map(({ base }) => base);
  const make =
    "make[1]: Entering directory '/r/lib'\na.c:1:1: Bad\nmake[1]: Leaving directory '/r/lib'\nb.c:1:1: Bad";
  expect(bases(make)).toEqual(['/r/lib', undefined]);
  expect(bases('> web@1.0.0 lint /r/web\n> tsc\n\na.ts(1,1): error TS1: Bad')).toEqual(['/r/web']);
});

it('keeps a message about a whole file, and a row with no-break spaces', () => {
  const places = (text) => parseFindings(text).findings.map(({ location }) => location);
  expect(places('a.x:7:2: R1 Bad\nb.x: R2 Bad')).toEqual([
    { file: 'a.x', line: 7 },
    { file: 'b.x', line: null },
  ]);
  expect(places('a.x\n  1:1  error  Bad\n  7:2\u00a0 error\u00a0 Bad')).toHaveLength(2);
});
