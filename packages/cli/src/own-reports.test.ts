import { readFileSync } from 'node:fs';
import { parseFindings, parseReport, renderReport, standingFindings } from '@refute/core';
import { describe, expect, it } from 'vitest';
import { repoPath } from '#testing/run-command.js';

const saved = (name) =>
  parseReport(readFileSync(repoPath(`packages/cli/fixtures/reports/${name}.json`), 'utf8'));
const titles = (text) => parseFindings(text).findings.map(({ title }) => title);
const unmarked = (report) => renderReport(report, 'markdown').replace(/^<!--.*\n/m, '');

describe.each([
  ['panel', 1],
  ['verify', 3],
  ['spar', 1],
  ['adversarialize', 1],
])('a report of %s, read as findings', (name, count) => {
  const report = saved(name);

  it.each(['json', 'markdown', 'sarif'])('gives those that stand, from %s', (format) => {
    const { findings } = parseFindings(renderReport(report, format).replaceAll('\n', '\r\n'));
    expect(findings).toHaveLength(count);
    expect(findings.map(({ title, location }) => [title, location.file])).toEqual(
      standingFindings(report).map(({ title, location }) => [title, location.file]),
    );
  });

  it('is refused as text, with the cure', () => {
    expect(() => parseFindings(renderReport(report, 'text'))).toThrow(/--json/);
  });
});

it('reads Markdown with no marker only where its headings are enough', () => {
  expect(titles(unmarked(saved('spar')))).toEqual(['F2 modified: A file with no rows gives NaN']);
  expect(titles(unmarked(saved('verify')))).toHaveLength(3);
  for (const name of ['panel', 'adversarialize'])
    expect(() => titles(unmarked(saved(name)))).toThrow(/--json/);
});

it('follows an edit to the Markdown, not the marker', () => {
  const edited = renderReport(saved('spar'), 'markdown').replace('no rows', 'one row');
  expect(titles(edited)).toEqual(['F2 modified: A file with one row gives NaN']);
});

it('carries any title through the marker', () => {
  const report = saved('spar');
  report.findings[0].title = '--> <b>@a #1 ::error::x $& [a](b) \\-1';
  expect(titles(renderReport(report, 'markdown'))).toEqual([report.findings[0].title]);
});

it.each(['json', 'markdown', 'sarif'])('does not take an unfinished run for a clean one, in %s', (format) => {
  const report = {
    ...saved('verify'),
    findings: [],
    leads: [],
    stopped: { code: 'credit', message: 'No credit.' },
  };
  expect(() => parseFindings(renderReport(report, format))).toThrow(/no verdict|did not finish/);
});

describe("a review's report, read as findings", () => {
  const finding = (status, line) => ({
    id: `id${line}`,
    title: `It is ${status}`,
    severity: 'major',
    status,
    new: true,
    location: { file: 'src/a.ts', line },
    quote: 'a / b',
    excerpt: [{ kind: 'added', line, text: 'a / b' }],
    trigger: 'b is 0',
    explanation: 'It divides.',
    confidence: 0.9,
    fix: 'Guard it.',
    replacement: 'b && a / b',
    refuters: ['logic'],
    rationale: 'Traced.',
  });
  const review = (outcome, statuses, calls = 2) => ({
    schemaVersion: 1,
    command: 'review',
    outcome,
    title: '',
    failOn: 'major',
    findings: statuses.map((status, at) => finding(status, at + 1)),
    unheard: [],
    omitted: [],
    files: [],
    refuters: [],
    examiner: null,
    sawRepository: true,
    remembered: false,
    settings: '',
    notes: [],
    usage: { calls, promptTokens: calls, cachedTokens: 0, completionTokens: calls },
  });
  const refuted = review('refuted', ['upheld', 'unresolved', 'dismissed', 'fixed', 'overruled']);

  describe.each(['json', 'markdown', 'sarif'])('in %s', (format) => {
    const read = (report) => parseFindings(renderReport(report, format)).findings;

    it('gives those that stand, with their places and fixes', () => {
      expect(read(refuted)).toMatchObject(
        ['upheld', 'unresolved'].map((status, at) => ({
          title: `It is ${status}`,
          location: { file: 'src/a.ts', line: at + 1 },
          base: '.',
          replacement: { line: at + 1, text: 'b && a / b' },
        })),
      );
    });

    it('gives none for a clean review, and refuses an unfinished one', () => {
      expect(read(review('survived', ['overruled']))).toEqual([]);
      expect(read(review('skipped', [], 0))).toEqual([]);
      expect(() => read(review('inconclusive', []))).toThrow(/no verdict|did not finish/);
    });
  });

  it('is refused as text, or as Markdown with no marker', () => {
    for (const report of [
      refuted,
      review('survived', []),
      review('skipped', [], 0),
      review('inconclusive', [], 0),
    ]) {
      expect(() => titles(renderReport(report, 'text'))).toThrow(/--json/);
    }
    expect(() => titles(unmarked(refuted))).toThrow(/--json/);
  });
});
