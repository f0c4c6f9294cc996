import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { exampleShop, savedReviewer } from '#testing/example-shop.js';
import { followGuide } from '#testing/guide.js';
import { historyRepo, source } from '#testing/history.js';
import { npmPackages } from '#testing/install.js';
import { modelServer } from '#testing/model-server.js';
import { itemText, rules } from '#testing/replies.js';
import { objection, raises } from '#testing/reviewers.js';
import { installPrograms } from '#testing/sandbox.js';
import { scratchDir } from '#testing/scratch.js';

let modules: string;
beforeAll(async () => {
  await installPrograms('bwrap');
  modules = await npmPackages({ eslint: '10.17.0', 'eslint-plugin-security': '4.2.1' });
});

it('reviews a branch', async () => {
  const shop = exampleShop();
  // The guide writes beside the repository.
  const beside = scratchDir();
  const cwd = join(beside, 'shop');
  shop.git('checkout', '-q', 'main');
  shop.git('worktree', 'add', '-q', cwd, 'tidy');
  const { env } = await modelServer(savedReviewer(cwd));
  const guide = followGuide('review-a-branch', { cwd, env, varies: /^(Cost|Trigger):/ });

  await guide.run([0, 1]);
  await guide.run([1]);
  expect(readdirSync(join(beside, 'proofs'))).toContain('f07befa2d0.json');
  await guide.shell(`sed -i 's/get(token);/get(token) ?? null;/' users.js`);
  await guide.run([1]);
  await guide.run([0, 0], { isQuoted: false });
  expect(readFileSync(join(beside, 'review.md'), 'utf8')).toContain('3 still open, 1 fixed');
  guide.expectEnd();
});

it('sets up a team', async () => {
  const shop = exampleShop();
  const { env, calls } = await modelServer(savedReviewer(shop.dir));
  const guide = followGuide('set-up-a-team', { cwd: shop.dir, env });

  await guide.run([0]);
  shop.write({ '.refute/config.yml': guide.take('yaml').text });
  expect(await guide.run([0, 0, 0, 0], { isQuoted: false })).toMatch(/docs\/\*\* +\.refute\/config\.yml/);
  await guide.run([1, 0]);
  expect(calls[0].prompt).toContain('whole number of cents');
  guide.expectEnd();

  const remote = scratchDir();
  await guide.shell(`git init -q --bare ${remote} && git remote add origin ${remote}`);
  expect((await guide.shell('git push --no-verify origin main')).code).toBe(0);
  expect(
    await guide.shell('git add .refute && git commit -qm Dismiss && git push origin tidy'),
  ).toMatchObject({
    code: 1,
    printed: expect.stringContaining('3 problems; 1 dismissed'),
  });
});

it("checks an agent's work", async () => {
  const shop = exampleShop('coupons');
  shop.edit('cart.js', '[coupon]', '[coupon.toUpperCase()]');
  const falseClaim = objection('The claimed test in cart.test.js does not exist', {
    file: 'summary.md',
    line: 1,
    quote: 'I added a test for this in cart.test.js',
  });
  const reviewer = savedReviewer(shop.dir);
  const { env } = await modelServer((call) =>
    call.lens === 'summary' ? raises(falseClaim) : reviewer(call),
  );
  const guide = followGuide('check-an-agent', { cwd: shop.dir, env, varies: /^(Fix: Add|Order )/ });

  await guide.run([0, 1]);
  await guide.run([0], { isQuoted: false });
  const { hooks } = JSON.parse(shop.source('.claude/settings.json'));
  shop.edit('cart.js', /.*toUpperCase.*/, (line) => `\n${line.replace('Upper', 'Lower')}`);
  const { printed } = await guide.shell(`echo '{}' | ${hooks.Stop[0].hooks[0].command} 2>/dev/null`);
  guide.expectQuoted(JSON.parse(printed).reason);
  guide.expectEnd();
});

it("cleans a scanner's report", async () => {
  const shop = exampleShop();
  shop.commit({
    'eslint.config.js': `import security from '${modules}/eslint-plugin-security/index.js';
export default [security.configs.recommended, { rules: { 'require-await': 'warn' } }];\n`,
  });
  const citation = { file: 'fields.js', line: 6, quote: shop.source('fields.js').split('\n')[5].trim() };
  const { env } = await modelServer(({ ids, prompt }) => ({
    rulings: ids.flatMap((id) => {
      const isTrue = /'(placeOrder|reserve)' has no/.test(itemText(prompt, id));
      return rules([id], isTrue ? 'upheld' : 'overruled', { citation }).rulings;
    }),
  }));
  const guide = followGuide('clean-a-report', {
    cwd: shop.dir,
    env,
    path: [join(modules, '.bin')],
    varies: /^(Examiner|Cost):|newly found/,
  });

  expect(await guide.run([1])).toContain('FINDINGS STAND: 2 confirmed, 6 ruled out');
  await guide.run([0], { isQuoted: false });
  expect(JSON.parse(shop.source('checked.sarif')).version).toBe('2.1.0');
  guide.expectEnd();
});

it('chooses a model', async () => {
  const repo = historyRepo({ 'a.js': source('a', 30), 'b.js': source('b', 30) });
  const bug = { file: 'a.js', line: 9, quote: 'export const a9 = -9;' };
  repo.commit('Tune a', { 'a.js': source('a', 30, { 9: bug.quote }) });
  repo.commit('Tune b', { 'b.js': source('b', 30, { 9: 'export const b9 = 90;' }) });
  repo.commit('Fix the sign', { 'a.js': source('a', 30) });
  const { env } = await modelServer(({ model, schema, prompt, ids }) => {
    if (schema === 'rulings') return rules(ids, 'upheld');
    return model === 'strong' && prompt.includes(bug.quote) ? raises(objection('Wrong sign', bug)) : raises();
  });
  const guide = followGuide('choose-a-model', {
    cwd: repo.dir,
    env: { ...env, STRONG: 'strong', SMALL: 'small' },
    varies: /\d/,
  });

  expect(await guide.run([0])).toContain('Found 1 flawed commit and 1 quiet');
  await guide.run([0, 0, 0], { isQuoted: false });
  expect(await guide.run([0, 0])).toMatch(/known bug found +1\/1 .* 0\/1 /);
  expect(readFileSync(join(repo.dir, 'report.html'), 'utf8')).toContain('<svg');
  guide.expectEnd();
});
