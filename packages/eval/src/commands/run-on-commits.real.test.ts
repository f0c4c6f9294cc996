import { mkdirSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { playShop, shopBench } from '#testing/history-run.js';
import { installPrograms } from '#testing/sandbox.js';

beforeAll(() => installPrograms('bwrap'));

const PROBE = {
  lookups: [],
  path: 'probe.mjs',
  content: `import { writeFileSync } from 'node:fs';
import { tax } from './price.mjs';
writeFileSync(process.env.REFUTE_OBSERVED, String(tax));`,
  command: 'node probe.mjs',
  expected: '0.19',
  predicted: '19',
};

it('proves a finding in a clone with no work tree, and pays once for what it shares with review', async () => {
  const { repo, run, score, server, path } = await shopBench((call) =>
    call.schema === 'probe' ? PROBE : playShop(call),
  );
  mkdirSync(path('repos/acme'), { recursive: true });
  repo.git('clone', '-q', '--bare', repo.dir, path('repos/acme/shop'));
  const { code, stderr } = await run('--arms', 'review,proved', '--repos', path('repos'));
  expect(code, stderr).toBe(0);
  expect(await score('proved')).toMatchObject({ recall: { value: 1 }, proved: { sum: 1 } });
  expect(await score('review')).toMatchObject({ proved: { sum: 0 } });
  expect(server.calls.filter(({ schema }) => schema === 'objections')).toHaveLength(2 * 2 * 2);
});
