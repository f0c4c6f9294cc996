import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { configSchema } from '@refute/jobs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { LOOP, mended, openShop, planted } from '#testing/review-scene.js';
import { refute, repoPath } from '#testing/run-command.js';
import { cleanEnv, scratchDir } from '#testing/scratch.js';

it('writes only the config and its schema unless asked, and every example in it is a setting', async () => {
  const shop = await openShop();
  expect((await shop.run(['init'])).code).toBe(0);
  expect(shop.git('status', '--short', '-uall')).toBe(
    '?? .refute/config.schema.json\n?? .refute/config.yml\n',
  );
  shop.write({
    '.refute/config.yml': shop.read('.refute/config.yml').replace(/^# (?= *[\w-]+:( [^$]*)?$)/gm, ''),
  });
  expect(parse(shop.read('.refute/config.yml')).review).toBeDefined();
  expect((await shop.run(['review', '--dry-run'])).code).toBe(0);
});

it('publishes the schema that the settings table gives', () =>
  expect(`${JSON.stringify(configSchema(), null, 2)}\n`).toMatchFileSnapshot(repoPath('config.schema.json')));

it('overwrites nothing', async () => {
  const paths = [
    '.refute/config.yml',
    '.github/workflows/refute.yml',
    '.claude/settings.json',
    '.git/hooks/pre-push',
  ];
  const shop = await openShop();
  shop.write(Object.fromEntries(paths.map((path) => [path, '# mine\n'])));
  const run = await shop.run(['init', '--hook', '--workflow', '--stop-hook']);
  expect(run.stdout.match(/^Kept /gm)).toHaveLength(4);
  expect(paths.map(shop.read)).toEqual(paths.map(() => '# mine\n'));
});

it('writes a workflow whose inputs the Action has', async () => {
  const shop = await openShop();
  await shop.run(['init', '--workflow']);
  const step = parse(shop.read('.github/workflows/refute.yml')).jobs.refute.steps.at(-1);
  const { inputs } = parse(readFileSync(repoPath('packages/action/action.yml'), 'utf8'));
  expect(step.with.mode).toBe('review');
  expect(Object.keys(inputs)).toEqual(expect.arrayContaining(Object.keys(step.with)));
});

async function hookedShop() {
  const shop = await openShop();
  const remote = scratchDir();
  shop.git('init', '-q', '--bare', remote);
  shop.git('remote', 'add', 'origin', remote);
  shop.git('push', '-q', 'origin', 'main');
  await shop.run(['init', '--hook']);
  const push = () =>
    promisify(execFile)('git', ['push', 'origin', 'topic'], { cwd: shop.dir, env: cleanEnv(shop.model.env) });
  shop.commit(planted(LOOP));
  return { shop, push };
}

it('writes a hook that lets a push through once its dismissal is committed', async () => {
  const { shop, push } = await hookedShop();
  const { stdout, stderr } = await push().catch((failure) => failure);
  expect(stdout).toMatch(/^Change: \w{7}\.\.\w{7};/m);
  expect(stderr).toContain('refute stopped this push');
  const [, id] = /^Id: (\w+)/m.exec(stdout);
  await shop.run(['dismiss', id, '--reason', 'Known.']);
  await expect(push()).rejects.toMatchObject({
    stderr: expect.stringContaining(`not in what was reviewed: ${id}.`),
  });
  shop.commit();
  await push();
  expect(shop.model.calls.filter(({ prompt }) => /^\+\d+\| ?- \{ id:/m.test(prompt))).toEqual([]);
  expect((await shop.run(['init', '--hook'])).stdout).toContain('pre-push, which is already set up');
});

it('writes a hook that stops a push until its bug is mended', async () => {
  const { shop, push } = await hookedShop();
  await expect(push()).rejects.toMatchObject({ stdout: expect.stringContaining(LOOP.title) });
  shop.commit(mended(LOOP));
  await push();
  expect(shop.git('rev-parse', 'origin/topic')).toBe(shop.git('rev-parse', 'topic'));
});

it('defines a pre-commit hook that fails on a staged bug', async () => {
  const [{ entry }] = parse(readFileSync(repoPath('.pre-commit-hooks.yaml'), 'utf8'));
  const shop = await openShop();
  shop.write(planted(LOOP));
  shop.git('add', '-A');
  expect((await shop.run(entry.split(' ').slice(1))).code).toBe(1);
});

it('needs a repository', async () => {
  expect(await refute(['init'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no git repository'),
  });
});
