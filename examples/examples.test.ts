import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { modelServer } from '#testing/model-server.js';
import { objects, rules } from '#testing/replies.js';
import { objection, raises } from '#testing/reviewers.js';
import { repoPath, runNode } from '#testing/run-command.js';

/** Runs an example on the packages' sources, so that it needs no build. */
function example(name, args, options) {
  const onSources = ['--tsconfig', repoPath('tsconfig.json'), repoPath(`examples/${name}.js`)];
  return runNode(repoPath('node_modules/tsx/dist/cli.mjs'), [...onSources, ...args], options);
}
const refuting = ({ lens, prompt }) =>
  lens
    ? objects()
    : rules(
        [...prompt.matchAll(/^Item (\w+):/gm)].map(([, id]) => id),
        'upheld',
      );

it('core-alone refutes a claim', async () => {
  const { env } = await modelServer(refuting);
  expect((await example('core-alone', ['Every prime is odd.'], { env })).stdout).toBe(
    'refuted "2 is an even prime."\n',
  );
});

it('review-alone looks up a caller, and reports the bug', async () => {
  const citation = { file: 'examples/shop/auth.js', line: 4, quote: 'findUser(request.token) !== null' };
  const { env } = await modelServer(({ schema, prompt, ids }) => {
    if (schema === 'rulings') return rules(ids, 'upheld');
    return prompt.includes(citation.quote)
      ? raises(objection('Anyone gets in', citation))
      : { lookups: [{ action: 'search', query: 'findUser' }] };
  });
  const input = readFileSync(repoPath('examples/shop.diff'), 'utf8');
  const run = await example('review-alone', [citation.file], { env, input, cwd: repoPath('.') });
  expect(run).toMatchObject({ code: 1, stdout: expect.stringMatching(/Anyone gets in.*\n.*auth\.js:4/) });
});

it('review-diff prints Markdown, and fails on a refuted diff', async () => {
  const { env } = await modelServer(refuting);
  const run = await example('review-diff', [], { env, input: '--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+new\n' });
  expect(run).toMatchObject({ code: 1, stdout: expect.stringMatching(/^## REFUTED/) });
});

it('verify-findings logs a look-up, and refutes the finding', async () => {
  const citation = { file: 'report.js', line: 2, quote: 'count ? mean(total, count) : 0' };
  const { env } = await modelServer(({ prompt, ids }) =>
    prompt.includes(citation.quote)
      ? rules(ids, 'overruled', { citation })
      : { lookups: [{ action: 'read', path: 'report.js' }] },
  );
  expect(await example('verify-findings', [], { env })).toMatchObject({
    stdout: expect.stringContaining('refuted=1'),
    stderr: '"read report.js"\n',
  });
});
