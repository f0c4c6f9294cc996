import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { fileWith, openShop, PRICE, planted } from '#testing/review-scene.js';
import { installPrograms } from '#testing/sandbox.js';
import { scratchDir } from '#testing/scratch.js';

beforeAll(() => installPrograms('bwrap'));

const PROBE = {
  lookups: [],
  path: 'test/price.probe.mjs',
  content: `import { writeFileSync } from 'node:fs';
import price from '../src/price.js';
writeFileSync(process.env.REFUTE_OBSERVED, String(price([], 1000)));\n`,
  command: 'node test/price.probe.mjs',
  expected: '900',
  predicted: '1000',
};

async function shopProvedBy(probe = {}) {
  const shop = await openShop({ 'package.json': '{ "type": "module" }' });
  shop.write(planted(PRICE));
  const usual = shop.script;
  shop.script = (call) => (call.schema === 'probe' ? { ...PROBE, ...probe } : usual(call));
  return shop;
}

/** A PATH with these programs and no bubblewrap. */
function pathWithOnly(...programs) {
  const folder = scratchDir();
  for (const name of programs)
    symlinkSync(name === 'node' ? process.execPath : `/usr/bin/${name}`, join(folder, name));
  return folder;
}

it('shows the bug happening, saves the probe, and leaves the tree alone', async () => {
  const shop = await shopProvedBy();
  const [proofs, before] = [scratchDir(), shop.git('status', '--short')];
  const run = await shop.review(['--prove', '--save-proofs', proofs]);
  const [{ id, status, proof }] = run.json().findings;
  expect([run.code, status, proof.observed]).toEqual([1, 'proved', { change: '1000', control: '900' }]);
  expect(readFileSync(join(proofs, id, PROBE.path), 'utf8')).toBe(PROBE.content);
  expect(shop.git('status', '--short')).toBe(before);
  expect((await shop.run(['show'])).stdout).toMatch(/expected 900, got 1000; before this change, 900/i);
});

it('proves a finding given to verify, with its fix as the control', async () => {
  const shop = await shopProvedBy();
  const { stdout: input } = await shop.review();
  const run = await shop.run(['verify', '-', '--prove', '--json'], { input });
  expect(run.json().findings).toMatchObject([{ proof: { result: 'proved', control: 'fix' } }]);
});

it('lets a probe read what --mount names, and otherwise not', async () => {
  const tools = scratchDir({ ready: '' });
  const shop = await shopProvedBy({ command: `test -f ${tools}/ready && ${PROBE.command}` });
  const result = async (...args) =>
    (await shop.review(['--prove', '--full', ...args])).json().findings[0].proof.result;
  expect([await result(), await result('--mount', tools)]).toEqual(['inconclusive', 'proved']);
});

it('stops a probe at --prove-timeout, and the finding still stands', async () => {
  const shop = await shopProvedBy();
  shop.write(fileWith(PRICE, `${PRICE.quote}\n};\nfor (;;) {`));
  const run = await shop.review(['--prove', '--prove-timeout', '1']);
  expect(run.code).toBe(1);
  expect(run.json().findings).toMatchObject([{ status: 'upheld', proof: { result: 'inconclusive' } }]);
});

it('exits 2 before any call where there is no sandbox, unless told --no-sandbox', async () => {
  const shop = await shopProvedBy();
  const env = { PATH: pathWithOnly('git', 'node', 'sh') };
  expect(await shop.review(['--prove'], { env })).toMatchObject({
    code: 2,
    calls: [],
    stderr: expect.stringContaining('install bubblewrap'),
  });
  const run = await shop.review(['--prove', '--no-sandbox'], { env });
  expect([run.json().findings[0].status, run.stderr]).toEqual([
    'proved',
    expect.stringContaining('all your rights'),
  ]);
});
