import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sendJson } from '#testing/http-server.js';
import { modelServer } from '#testing/model-server.js';
import { holds } from '#testing/replies.js';
import { refute, repoPath } from '#testing/run-command.js';
import { cleanEnv, gitRepo, scratchDir } from '#testing/scratch.js';

const read = (...path) => readFileSync(join(...path), 'utf8');
const refuses = (response, status) => void sendJson(response, status, { error: { message: 'No.' } });

/** Runs a line of shell in which `refute` is the built command. */
function shell(line, { cwd, env }) {
  const define = `refute() { '${process.execPath}' '${repoPath('dist/refute.js')}' "$@"; }`;
  return new Promise((resolve) =>
    execFile('sh', ['-c', `${define}\n${line}`], { cwd, env: cleanEnv(env) }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

it('names failed seats on standard error, in SARIF and in the line about -o', async () => {
  const { env } = await modelServer(({ model }, response) =>
    model === 'typo' ? refuses(response, 404) : holds(),
  );
  const cwd = scratchDir();
  const { stderr } = await refute(['A claim.', '--models', 'good,typo', '-o', 'r.sarif'], { env, cwd });
  expect(stderr).toMatch(/It is incomplete.*typo/s);
  expect(JSON.stringify(JSON.parse(read(cwd, 'r.sarif')).runs[0].invocations)).toContain('typo');
});

it('names the prose beside a list of findings', async () => {
  const input =
    'We will keep sessions in memory, which is enough.\n\n- The cache never expires.\n- Keys collide.\n';
  expect((await refute(['--findings', '-', '--dry-run'], { input })).stderr).toMatch(
    /not checked.*sessions in memory/s,
  );
});

describe('a file that cannot grow', () => {
  const FULL = "trap '' XFSZ; ulimit -f 1;";

  it('as standard output exits 2', async () => {
    const { env } = await modelServer(() => holds());
    const run = await shell(`${FULL} refute 'A claim.' --json > r.json`, { cwd: scratchDir(), env });
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot write') });
  });

  it('as -o keeps the earlier report, and the new one is printed', async () => {
    const { env } = await modelServer(() => holds());
    const cwd = scratchDir({ 'r.json': 'earlier' });
    const run = await shell(`${FULL} refute 'A claim.' -o r.json`, { cwd, env });
    expect([run.code, read(cwd, 'r.json'), JSON.parse(run.stdout).command]).toEqual([2, 'earlier', 'panel']);
  });
});

it.each([24, 32, 48])('does not read as refuted with only %i file descriptors', async (limit) => {
  const { env } = await modelServer(() => holds());
  const cwd = scratchDir({ list: Array.from({ length: 40 }, (_, n) => `Finding ${n}.\n`).join('') });
  const run = await shell(`ulimit -n ${limit}; refute --findings list --concurrency 99`, { cwd, env });
  expect([0, 2]).toContain(run.code);
});

it.each(['r.json', 'r.md', 'r.txt', 'r.sarif'])(
  'leaves no earlier verdict in %s after bad input',
  async (file) => {
    const { env } = await modelServer(() => holds());
    const cwd = scratchDir();
    await refute(['A claim.', '-o', file], { env, cwd });
    expect((await refute(['--pr', 'missing.diff', '-o', file], { env, cwd })).code).toBe(2);
    expect([existsSync(join(cwd, file)), existsSync(join(cwd, `${file}.previous`))]).toEqual([false, true]);
  },
);

it('keeps an input that is also the output, when nothing was checked', async () => {
  const { env } = await modelServer((_, response) => refuses(response, 401));
  const { dir } = gitRepo({ 'review.md': '- It leaks.\n' });
  const run = await refute(['verify', 'review.md', '-o', './review.md'], { env, cwd: dir });
  expect([run.code, read(dir, 'review.md')]).toEqual([2, '- It leaks.\n']);
});

it.each([
  [['--##vso[task.complete]\x1b[2J\n::error::x']],
  [['A claim.', '-n', '##teamcity[buildStatus]']],
  [['review', '--pr', '##vso[task.complete]']],
  [['##teamcity[message] is ##vso[fine].', '--dry-run']],
])('echoes %j as text', async (args) => {
  const { stdout, stderr } = await refute(args);
  expect(stdout + stderr).toMatch(/vso|teamcity/);
  expect(stdout + stderr).not.toMatch(/##(vso|teamcity)\[|^\s*::/m);
  expect(stdout + stderr).not.toContain('\x1b');
});

it.each([
  [['vrify'], 'verify'],
  [['reveiw', '--dry-run'], 'review'],
  [['reveiw', '--staged'], 'review'],
  [['vrify', 'scan.sarif'], 'verify'],
  [['stop-hok'], 'stop-hook'],
])('takes %j for a mistyped command', async (args, meant) => {
  expect(await refute(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(`"refute ${meant}"`) });
});

it.each(['space', 'shoes'])('takes %s for a claim', async (word) => {
  expect((await refute([word, '--dry-run'])).code).toBe(0);
});
