import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseFindings } from '../../../index.js';

const read = (...documents) => parseFindings(documents.map((each) => JSON.stringify(each)).join('\n'));
const BAD = { title: 'Bad', location: { file: 'src/a.x', line: 7 } };
const at = (line, column) => ({ line, column });
const sarif = (result, run) => ({
  version: '2.1.0',
  runs: [{ tool: { driver: {} }, results: [{ message: { text: 'Bad' }, ...result }], ...run }],
});
const inFile = (artifactLocation) => ({ locations: [{ physicalLocation: { artifactLocation } }] });
const comment = (body, more) => ({ diff_hunk: '@@\n+f()', path: 'src/a.x', line: 7, body, ...more });

describe('JSON of any nesting', () => {
  it.each([
    ['under its file as a key', { 'src/a.x': [{ Message: 'Bad', Line: 7, Check: 'R' }] }],
    [
      'under an object that names its file',
      [{ source: 'src/a.x', warnings: [{ text: 'Bad', line: 7, rule: 'R' }] }],
    ],
    [
      'beside clean files',
      {
        files: [
          { path: 'b.x', offenses: [] },
          { path: 'src/a.x', offenses: [{ message: 'Bad', cop_name: 'R', location: { start_line: 7 } }] },
        ],
      },
    ],
    [
      'counted from 0',
      {
        generalDiagnostics: [
          { file: 'src/a.x', message: 'Bad', rule: 'R', range: { start: { line: 6, character: 0 } } },
        ],
      },
    ],
    [
      'with its file in its range',
      {
        issues: [{ message: 'Bad', rule: { name: 'R' }, range: { filename: 'src/a.x', start: { line: 7 } } }],
        errors: [],
      },
    ],
    ['with a caret', [{ message: 'Bad', option: 'R', locations: [{ caret: { file: 'src/a.x', line: 7 } }] }]],
    [
      'with a primary span',
      {
        message: {
          message: 'Bad',
          code: { code: 'R' },
          spans: [
            { file_name: 'b.x', line_start: 1 },
            { file_name: 'src/a.x', line_start: 7, is_primary: true },
          ],
        },
      },
    ],
    ['under its rule', { pkg: { R: [{ posn: 'src/a.x:7:2', message: 'Bad' }] } }],
    [
      'among passed checks',
      {
        results: {
          passed_checks: [{ check_name: 'Good', line: 1 }],
          failed_checks: [
            { check_id: 'R', check_name: 'Bad', file_path: '/src/a.x', file_line_range: [7, 9] },
          ],
        },
      },
    ],
    [
      'in a project',
      { issues: [{ rule: 'R', component: 'o:p:src/a.x', project: 'o:p', line: 7, message: 'Bad' }] },
    ],
    ['as errors', [{ file: 'src/a.x', errors: [{ line: 7, message: 'Bad', rule: 'R' }] }]],
    ['in a run that passed', { status: 'passed', issues: [{ ...BAD, rule: 'R' }] }],
    ['with an empty list of its own', [{ title: 'Bad', file: 'src/a.x:7', rule: 'R', linked_issues: [] }]],
  ])('reads a finding %s', (_, document) => {
    expect(read(document).findings).toMatchObject([{ ...BAD, rule: 'R' }]);
  });

  it('finds every finding however it is wrapped', () => {
    const wrappers = fc.array(
      fc.constantFrom(
        (x) => ({ data: x }),
        (x) => ({ results: [x] }),
        (x) => ({ nodes: [x], total: 1 }),
      ),
      { maxLength: 6 },
    );
    const wraps = fc.property(
      wrappers,
      fc.array(fc.integer({ min: 1 }), { minLength: 1 }),
      (around, lines) => {
        const inner = { 'src/a.x': lines.map((line) => ({ message: 'Bad', line })) };
        const { findings } = read(around.reduce((value, wrap) => wrap(value), inner));
        expect(findings.map(({ location }) => location)).toEqual(
          lines.map((line) => ({ file: 'src/a.x', line })),
        );
      },
    );
    fc.assert(wraps, { seed: 18 });
  });

  it('reads a package audit, which has no place', () => {
    const vulnerabilities = {
      a: { name: 'a', via: [{ title: 'Slow', range: '<2' }], nodes: [] },
      b: { name: 'b', via: ['a'], nodes: [] },
    };
    expect(read({ vulnerabilities }).findings).toEqual([{ title: 'a: Slow', original: expect.anything() }]);
  });

  it("names a notebook's cell, whose line is not the file's", () => {
    expect(
      read([{ cell: 2, filename: 'a.ipynb', location: { row: 3 }, message: 'Bad' }]).findings,
    ).toMatchObject([{ location: { file: 'a.ipynb', line: null }, description: 'In cell 2, line 3.' }]);
  });

  it.each([
    [[{ message: 'Bad', srcLoc: '@12' }], /cannot read, in "srcLoc".*SARIF/],
    [[{ message: 'Bad', around: { doc: 'a.x', at: 3 } }], /cannot read, in "around"/],
    [[{ FromLinter: 'x', Text: 'Bad', Pos: { Offset: 3 } }], /--output\.sarif\.path/],
    [{ warnings: [], data: [{ file: 'a.x', line: 3, what: 'Bad' }] }, /has no text/],
  ])('refuses %j', (document, cure) => expect(() => read(document)).toThrow(cure));
});

describe('what is no finding', () => {
  it.each([
    [{}],
    [{ messages: [], statistics: { error: 0 } }],
    [{ Issues: null, Report: { Linters: [{ Name: 'a' }] } }],
    [{ status: 'ok', message: 'No issues found' }],
    [{ issues: [], failOnError: true }],
    [
      {
        reviews: [
          { state: 'APPROVED', body: 'Nice work' },
          { state: 'COMMENTED', body: '' },
        ],
      },
    ],
    [[comment('Fixed.', { in_reply_to_id: 1 })]],
    [sarif({ kind: 'pass' })],
    [sarif({ baselineState: 'absent' })],
  ])('reads %j as none', (document) => expect(read(document).findings).toEqual([]));

  it('passes over the events of a stream, and the replies in a thread', () => {
    const stream = read(
      { type: 'status', message: 'Reading' },
      { type: 'finding', ...BAD },
      { type: 'complete', findings: 1 },
    );
    const thread = read([
      { isResolved: false, ...BAD.location, comments: [{ body: 'Bad' }, { body: 'Thanks' }] },
    ]);
    for (const { findings } of [stream, thread]) expect(findings).toMatchObject([BAD]);
  });

  it.each([
    '![high](https://example.com/h.svg)\n\nBad',
    '**<sub>![P1](https://example.com/p)</sub> Bad**',
    '_Potential issue_ | _Major_\n\n**Bad**',
  ])('takes the badge off %j', (body) => expect(read([comment(body)]).findings).toMatchObject([BAD]));

  it.each([
    [{ results: [], errors: [{ filename: 'a.x', reason: 'syntax error' }] }],
    [{ Issues: [], 'Golang errors': { 'a.go': [{ line: 1, error: 'no import' }] } }],
    [{ vulnerabilities: [], scan: { status: 'failure' } }],
    [{ type: 'error', message: 'Rate limited' }],
    [{ reason: 'build-finished', success: false }],
    [sarif({ kind: 'pass' }, { invocations: [{ toolExecutionNotifications: [{ level: 'error' }] }] })],
  ])('does not take %j for a clean scan', (document) =>
    expect(() => read(document)).toThrow(/did not finish/),
  );

  it('names the errors of a scan that has findings too', () => {
    expect(read({ results: [BAD], errors: [{ filename: 'b.x', reason: 'syntax error' }] })).toMatchObject({
      findings: [BAD],
      notTaken: ['b.x: syntax error'],
    });
  });
});

describe('fixes', () => {
  const PART = { line: 7, endLine: 7, column: 2, endColumn: 4, text: 'x' };
  const edit = { location: { row: 7, column: 2 }, end_location: { row: 7, column: 4 }, content: 'x' };
  const change = (uri) => ({
    ...inFile({ uri: 'a.x' }),
    fixes: [
      {
        artifactChanges: [
          {
            artifactLocation: { uri },
            replacements: [
              {
                deletedRegion: { startLine: 7, startColumn: 2, endColumn: 4 },
                insertedContent: { text: 'x' },
              },
            ],
          },
        ],
      },
    ],
  });

  it.each([
    ['SARIF', sarif(change('a.x')), PART],
    ['SARIF, in another file', sarif(change('b.x')), undefined],
    ['rdjson', { ...BAD, suggestions: [{ range: { start: at(7, 2), end: at(7, 4) }, text: 'x' }] }, PART],
    ['Ruff', { ...BAD, fix: { edits: [edit] } }, PART],
    ['Ruff, in two edits', { ...BAD, fix: { edits: [edit, edit] } }, undefined],
    [
      'Semgrep',
      {
        check_id: 'R',
        path: 'a.x',
        start: { line: 7, col: 2 },
        end: { line: 7, col: 4 },
        extra: { message: 'Bad', fix: 'x' },
      },
      PART,
    ],
    [
      'GitHub',
      comment('Bad\r\n```suggestion\r\n  a\r\nb\r\n```', { start_line: 6 }),
      { line: 6, endLine: 7, text: '  a\nb' },
    ],
    ['GitHub, on an old line', comment('Bad\n```suggestion\na\n```', { side: 'LEFT' }), undefined],
  ])('keeps what it can of one from %s', (_, document, replacement) => {
    expect(read(document).findings[0].replacement).toEqual(replacement);
  });
});

it.each([
  [
    sarif(inFile({ uri: 'a.x', uriBaseId: 'WEB' }), {
      originalUriBaseIds: { WEB: { uri: 'my%20web/', uriBaseId: 'TOP' }, TOP: { uri: 'file:///r/' } },
    }),
    'file:///r/my web/',
  ],
  [
    sarif(inFile({ uri: 'a.x', uriBaseId: 'A' }), {
      originalUriBaseIds: { A: { uri: 'web', uriBaseId: '%SRCROOT%' } },
    }),
    'web/',
  ],
  [sarif(inFile({ uri: 'a.x', uriBaseId: '%SRCROOT%' })), '.'],
  [
    sarif(inFile({ uri: 'a.x' }), { invocations: [{ workingDirectory: { uri: 'file:///r/web' } }] }),
    'file:///r/web',
  ],
  [sarif(inFile({ uri: 'a.x' })), undefined],
  [{ cwd: '/r/web', issues: [BAD] }, '/r/web'],
  [comment('Bad'), '.'],
])('says what the path in %j is relative to', (document, base) => {
  expect(read(document).findings[0].base).toBe(base);
});

it('takes no finding from the count that closes a list', () => {
  expect(read([BAD, { conclusion: '1 problem/s (1 error/s)' }]).findings).toMatchObject([{ title: 'Bad' }]);
});

it("counts Squawk's lines from 0", () => {
  const entry = {
    file: 'a.sql',
    line: 0,
    message: 'Bad',
    help: null,
    rule_name: 'r',
    column_end: 1,
    line_end: 0,
  };
  expect(read([entry]).findings[0].location).toEqual({ file: 'a.sql', line: 1 });
});
