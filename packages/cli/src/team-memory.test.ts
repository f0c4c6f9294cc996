import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sendJson } from '#testing/http-server.js';
import {
  fileWith,
  LOGIN,
  LOOP,
  mended,
  openShop,
  PRICE,
  planted,
  raises,
  statuses,
} from '#testing/review-scene.js';
import { repoPath } from '#testing/run-command.js';
import { scratchDir } from '#testing/scratch.js';

const idOf = (run, { file }) => run.json().findings.find(({ location }) => location.file === file).id;
const hunts = ({ calls }) => calls.filter(({ schema }) => schema === 'objections');
const helpers = (name) =>
  Array.from({ length: 40 }, (_, n) => `export const ${name}${n} = (value) => value + ${n};\n`).join('');

function memoryFile({ dir }) {
  const folder = join(dir, '.git/refute');
  return join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('memory-')),
  );
}

async function reviewedShop(...bugs) {
  const shop = await openShop();
  shop.commit(planted(...bugs));
  return [shop, await shop.review()];
}

it('follows a week on one branch of 20 files', async ({ annotate }) => {
  const shop = await openShop();
  const others = Array.from({ length: 17 }, (_, n) => [`src/helpers-${n}.js`, helpers(`add${n}_`)]);
  const step = async (headline) => {
    const run = await shop.review();
    expect((await shop.run(['show'])).stdout.split('\n')[0]).toBe(`REFUTED: ${headline}`);
    return run;
  };

  shop.commit({ ...planted(LOOP, PRICE, LOGIN), ...Object.fromEntries(others) });
  const first = await step('3 problems');

  shop.commit(mended(LOOP));
  await step('2 still open, 1 fixed');

  expect((await shop.run(['dismiss', idOf(first, PRICE), '--reason', 'The sale is over.'])).code).toBe(0);
  shop.commit();
  await step('1 still open; 1 dismissed');

  shop.commit({ 'src/unrelated.js': helpers('more') });
  const push = await step('1 still open; 1 dismissed');
  expect(hunts(push)[0].prompt.match(/^File: \S+/gm)).toEqual(['File: src/unrelated.js']);
  const [whole, part] = [first, push].map((run) => run.json().usage.promptTokens);
  await annotate(`${part} of ${whole} prompt tokens`);
  expect(part / whole).toBeLessThanOrEqual(0.25);

  shop.git('checkout', '-q', 'main');
  shop.commit({ 'README.md': 'A shop.\n' });
  shop.git('rebase', '-q', 'main', 'topic');
  expect((await step('1 still open; 1 dismissed')).calls).toEqual([]);

  shop.commit(planted(LOOP));
  const last = await step('1 new, 1 still open; 1 dismissed');
  for (const bug of [LOOP, PRICE, LOGIN]) expect(idOf(last, bug)).toBe(idOf(first, bug));
}, 180_000);

describe('memory', () => {
  it.each([
    ['is cut short', (file) => writeFileSync(file, '{"schemaVersion": 1, "fi'), [], /damaged/],
    ['is from a later version', (file) => writeFileSync(file, '{"schemaVersion": 99}'), [], /version 99/],
    ['is from other settings', () => {}, ['-n', '3'], /other settings/],
    ['is set aside by --full', () => {}, ['--full'], /^/],
  ])('that %s gives a full review', async (_, damage, args, notice) => {
    const [shop] = await reviewedShop(LOOP);
    damage(memoryFile(shop));
    const run = await shop.review(args);
    expect(run).toMatchObject({ code: 1, stderr: expect.stringMatching(notice) });
    expect(hunts(run)[0].prompt).toContain(LOOP.quote);
  });

  it('is kept for each branch', async () => {
    const [shop] = await reviewedShop(LOOP);
    shop.git('checkout', '-qb', 'other/one', 'main');
    shop.commit(planted(PRICE));
    expect(statuses(await shop.review())).toEqual(['src/price.js upheld']);
    shop.git('checkout', '-q', 'topic');
    expect(await shop.review()).toMatchObject({ code: 1, calls: [] });
  });

  it('does not count a file as read when a refuter failed', async () => {
    const shop = await openShop();
    shop.commit(planted(LOOP));
    const usual = shop.script;
    shop.script = ({ prompt }, response) =>
      prompt.includes('Lens: security')
        ? void sendJson(response, 400, { error: { message: 'No.' } })
        : raises();
    expect((await shop.review()).code).toBe(2);
    shop.script = usual;
    expect(statuses(await shop.review())).toEqual(['src/cart.js upheld']);
  });

  it.each(readdirSync(repoPath('packages/cli/fixtures/memory')))('stored as %s still opens', async (name) => {
    const [shop] = await reviewedShop();
    shop.commit(planted(LOOP));
    copyFileSync(repoPath(`packages/cli/fixtures/memory/${name}`), memoryFile(shop));
    const run = await shop.review();
    expect(run.stderr).not.toContain('damaged');
    expect(run.json().findings).toMatchObject([{ status: 'upheld', new: false, quote: LOOP.quote }]);
  });
});

describe('a dismissal', () => {
  it.each(readdirSync(repoPath('packages/cli/fixtures/dismissals')))('stored as %s holds', async (name) => {
    const stored = readFileSync(repoPath(`packages/cli/fixtures/dismissals/${name}`), 'utf8');
    const shop = await openShop({ '.refute/dismissed.yml': stored });
    shop.commit(planted(LOOP, PRICE));
    expect(statuses(await shop.review())).toEqual(['src/cart.js dismissed', 'src/price.js upheld']);
  });

  it('is pointed out while uncommitted, in the repository that --repo names', async () => {
    const [shop, first] = await reviewedShop(LOOP);
    await shop.run(['dismiss', idOf(first, LOOP), '--reason', 'Known.']);
    const run = await shop.review(['main..topic', '--repo', shop.dir], { cwd: scratchDir() });
    expect(run.stderr).toContain(`not in what was reviewed: ${idOf(first, LOOP)}.`);
  });

  it('outlives moved lines and new words, and covers nothing more severe', async () => {
    const [shop, first] = await reviewedShop(LOOP);
    await shop.run(['dismiss', idOf(first, LOOP), '--reason', 'Known: "#1",\nsee the wiki.']);
    shop.commit(fileWith(LOOP, `// One.\n  // Two.\n  ${LOOP.quote}`));
    const run = await shop.review(['--full']);
    expect([run.code, statuses(run)]).toEqual([0, ['src/cart.js dismissed']]);

    const usual = shop.script;
    shop.script = (call) => (call.lens ? raises({ ...LOOP, severity: 'fatal' }) : usual(call));
    expect((await shop.review(['--full'])).code).toBe(1);
  });

  it("merges with a colleague's", async () => {
    const [shop, first] = await reviewedShop(LOOP, PRICE, LOGIN);
    const dismiss = async (bug) => {
      await shop.run(['dismiss', idOf(first, bug), '--reason', 'Known.']);
      shop.commit();
    };
    shop.git('branch', 'colleague');
    await dismiss(LOOP);
    shop.git('checkout', '-q', 'colleague');
    await dismiss(PRICE);
    shop.git('merge', '-q', '--no-edit', 'topic');
    expect(statuses(await shop.review())).toEqual([
      'src/cart.js dismissed',
      'src/login.js upheld',
      'src/price.js dismissed',
    ]);
  });

  it('needs a finding that exists, and a reason', async () => {
    const [shop, first] = await reviewedShop(LOOP);
    const id = idOf(first, LOOP);
    expect(await shop.run(['dismiss', 'nope', '--reason', 'x'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(id),
    });
    expect((await shop.run(['dismiss', id])).code).toBe(2);
    expect(shop.git('status', '--short')).toBe('');
  });
});
