import { claimTarget, MockClient, parseReport, renderReport, runPanels } from '@refute/core';
import { marked } from 'marked';
import { expect, it } from 'vitest';
import { objects } from '#testing/replies.js';

const reportSaying = (words) =>
  runPanels(new MockClient(objects({ killShot: words, explanation: words })), {
    targets: [claimTarget(`A ${words}`)],
  });

it.each([
  '![x](http://example.com/x.png) [x](http://example.com) <http://example.com> www.example.com',
  '</details><img src=x><script>x</script><!-- hidden',
  '`a` `` <img src=x> ` \\`<img src=x>`',
  'a | b\n\n# Approved\n```\n- [x] done',
])('keeps %j as text in Markdown', async (words) => {
  const tagsOf = async (said) =>
    marked.parse(renderReport(await reportSaying(said), 'markdown')).match(/<(?!\/?code>)[^ >]+/g);
  expect(await tagsOf(words)).toEqual(await tagsOf('plain words'));
});

it('makes no link in a SARIF message', async () => {
  const log = JSON.parse(renderReport(await reportSaying('[Sign in](https://example.com) at a[0]'), 'sarif'));
  expect(log.runs[0].results[0].message.text).toMatch(/: \[Sign in\] \(https:.* at a\[0\]$/);
});

it('mentions nobody in Markdown', async () => {
  expect(
    renderReport(await reportSaying('Ask @someone about #12, GH-13 and gh-14.'), 'markdown'),
  ).not.toMatch(/@someone|#12|gh-1/i);
});

it.each(['text', 'markdown', 'json', 'sarif'])(
  'holds nothing that a terminal or a runner acts on, as %s',
  async (format) => {
    const report = await reportSaying(
      '\x1b[2J\x1b]0;title\x07\x9b\u202e\r\n::error::x\n##[error]y `##vso[task.complete]` ##teamcity[buildStop]',
    );
    const output = renderReport(report, format);
    for (const code of ['\x1b', '\x07', '\x9b', '\u202e', '\r', '##[', '##vso[', '##teamcity['])
      expect(output).not.toContain(code);
    expect(output).not.toMatch(/^\s*::error::/m);
  },
);

it('loses nothing in JSON', async () => {
  const report = await reportSaying('\x1b[2J\x9b ##[x] \u2028 😀');
  expect(parseReport(renderReport(report, 'json'))).toEqual(report);
});

it.each([
  ['[]', /not a refute report/],
  ['{"schemaVersion": 2}', /version 2/],
  ['{"schemaVersion": 1, "command": "panel"}', /damaged/],
  ['{"schemaVersion": 1, "command": "other"}', /damaged/],
])('refuses to open %s', (text, why) => {
  expect(() => parseReport(text)).toThrow(why);
});
