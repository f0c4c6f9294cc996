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
