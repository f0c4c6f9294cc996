import { execFile } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, expect, it } from 'vitest';
import { modelServer } from '#testing/model-server.js';
import { fitsSchema, localEnv, smallestModel } from '#testing/real-model.js';
import { holds } from '#testing/replies.js';
import { repoPath, runNode } from '#testing/run-command.js';
import { cleanEnv, gitRepo, scratchDir } from '#testing/scratch.js';
import { openPseudoTerminal, shellWords } from '../scripts/terminal/pseudo-terminal.js';

const CLAIM = 'Two is the only even prime.';
/** A model's runtime alone is several times this. */
const MAX_INSTALL_BYTES = 10_000_000;
const HIDE_CURSOR = '\x1b[?25l';

// Shared, so that each package is downloaded once.
const home = mkdtempSync(join(tmpdir(), 'refute-test-'));
afterAll(() => rmSync(home, { recursive: true, force: true }));
const online = { ...localEnv(), HOME: home };
const run = async (cwd, program, ...args) =>
  (await promisify(execFile)(program, args, { cwd, env: online })).stdout;

async function tarball() {
  const dir = scratchDir();
  await run(repoPath('.'), 'npm', 'pack', '--pack-destination', dir);
  return join(dir, readdirSync(dir)[0]);
}

/** The files as they now are, uncommitted ones too, with nothing built. */
async function gitUrl() {
  const repo = gitRepo({});
  const listed = await run(repoPath('.'), 'git', 'ls-files', '-z', '-co', '--exclude-standard');
  for (const path of listed.split('\0').filter((name) => name && existsSync(repoPath(name))))
    cpSync(repoPath(path), join(repo.dir, path));
  repo.commit();
  return `git+${pathToFileURL(repo.dir)}`;
}

const PLACES = {
  'into an empty folder': { flags: [], bin: 'node_modules/.bin', modules: 'node_modules' },
  globally: { flags: ['--global', '--install-links'], bin: 'bin', modules: 'lib/node_modules' },
};

it.each([
  // First, while npx has no pnpm yet.
  ['a git URL', 'globally', gitUrl],
  ['a tarball', 'into an empty folder', tarball],
  ['a tarball', 'globally', tarball],
  ['a git URL', 'into an empty folder', gitUrl],
])('installs from %s %s, and runs', async (_, place, source) => {
  const { flags, bin, modules } = PLACES[place];
  const prefix = scratchDir();
  await run(prefix, 'npm', 'install', '--prefix', prefix, '--allow-git=root', ...flags, await source());

  const installed = join(prefix, modules);
  const sizes = readdirSync(installed, { recursive: true }).map(
    (path) => statSync(join(installed, path)).size,
  );
  expect(readdirSync(installed).filter((name) => !name.startsWith('.'))).toEqual(['refute']);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(MAX_INSTALL_BYTES);
  expect(readFileSync(join(installed, 'refute/dist/third-party.txt'), 'utf8')).toMatch(
    /== undici .*Copyright/s,
  );
  const [refute, refuteEval] = ['refute', 'refute-eval'].map((name) => join(prefix, bin, name));
  expect(realpathSync(refute)).toContain(installed);

  const { env, calls } = await modelServer(({ schema }) =>
    schema === 'objections' ? { lookups: [], objections: [] } : holds(),
  );
  const claim = await runNode(refute, [CLAIM, '--json'], { env });
  expect(claim.json().outcome, claim.stderr).toBe('survived');

  const repo = gitRepo({ 'price.js': 'export const price = 900;\n' });
  repo.write({ 'price.js': 'export const price = 1000;\n' });
  const review = await runNode(refute, ['review', '--json'], { env, cwd: repo.dir });
  expect(review.json(), review.stderr).toMatchObject({ command: 'review', outcome: 'survived' });

  let screen = '';
  const onOutput = (text) => {
    screen += text;
  };
  const terminal = { columns: 100, rows: 30, env: cleanEnv(env), cwd: scratchDir(), onOutput };
  expect(await openPseudoTerminal(shellWords([refute, CLAIM]), terminal).exited, screen).toBe(0);
  expect(screen).toContain(HIDE_CURSOR);
  expect(screen).toMatch(/survived/i);

  const asked = calls.length;
  for (const args of [
    ['run', '--arms=single', '--limit=2', '--out=run'],
    ['report', 'run'],
  ]) {
    const { code, stderr } = await runNode(refuteEval, args, { env, cwd: prefix });
    expect(code, stderr).toBe(0);
  }
  expect(calls.length - asked).toBe(2);

  // The four installs hold the same bundle, and a model is slow.
  if (source !== tarball || place !== 'globally') return;
  const model = `local:${await smallestModel()}`;
  const local = await runNode(refute, [CLAIM, '--local', '-m', model, '-n1', '--no-examine', '--json'], {
    env: online,
  });
  expect(local.json().results[0].votes.map(fitsSchema), local.stdout).toEqual([true]);
});
