import { join } from 'node:path';
import { expect, it } from 'vitest';
import { rules } from '#testing/replies.js';
import { LOOP, openShop, PRICE, planted } from '#testing/review-scene.js';

const eslint = (dir, ...bugs) =>
  JSON.stringify(
    bugs.map(({ file, title }) => ({
      filePath: join(dir, file),
      messages: [{ ruleId: 'no-surprises', severity: 1, message: title, line: 2, column: 3 }],
    })),
  );

it.each([
  [[], 1],
  [['--fail-on', 'minor'], 1],
  [['--fail-on', 'major'], 0],
])('with %j, a confirmed warning exits %i', async (args, code) => {
  const shop = await openShop();
  expect((await shop.run(['verify', '-', ...args], { input: eslint(shop.dir, LOOP) })).code).toBe(code);
});

it('checks only the lines that a change touched, and counts the rest', async () => {
  const shop = await openShop();
  shop.commit(planted(LOOP));
  const run = await shop.run(['verify', '-', '--base', 'main', '--json'], {
    input: eslint(shop.dir, LOOP, PRICE),
  });
  expect(run.json().findings).toHaveLength(1);
  expect(run.sent).not.toContain(PRICE.title);
  expect(run.stderr).toMatch(/did not touch: 1 finding/);
});

it.each(['text', 'markdown', 'sarif', 'json'])(
  'gives the rule and a path from the top, in %s',
  async (format) => {
    const shop = await openShop();
    const { stdout } = await shop.run(['verify', '-', '--format', format], { input: eslint(shop.dir, LOOP) });
    expect(stdout).toContain('no-surprises');
    expect(stdout).toMatch(/[^/]src\/cart\.js/);
  },
);

it('takes a relative path from the folder that it runs in, and says when two files fit', async () => {
  const shop = await openShop({ 'web/src/cart.js': 'let inWeb = 1;\n' });
  shop.script = ({ ids }) => rules(ids, 'upheld');
  const input = 'src/cart.js(1,5): error TS1: the value is never read\n';
  const run = await shop.run(['verify', '-'], { input, cwd: join(shop.dir, 'web') });
  expect(run.sent).toContain('inWeb');
  expect(run.stderr).toContain('web/src/cart.js');
});

it('says in plain words what a report saved for programs holds', async () => {
  const shop = await openShop();
  const citation = { file: LOOP.file, line: 2, quote: LOOP.sound };
  shop.script = ({ ids }) => rules(ids, 'overruled', { citation });
  const run = await shop.run(['verify', '-', '-o', 'checked.json'], { input: eslint(shop.dir, LOOP) });
  expect(run.stderr).toContain('1 ruled out. The report is in checked.json.');
});
