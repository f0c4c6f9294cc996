import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { deadEndProxy } from '#testing/dead-end-proxy.js';
import { REPOSITORY } from '#testing/github/routes.js';
import { freshAction, pullEvent, queueEvent } from '#testing/github/runner.js';
import { FIXED, KEY, openScene, SHOT } from '#testing/github/scene.js';
import { TOKEN } from '#testing/github/server.js';
import { condaPrograms } from '#testing/install.js';
import { repoPath } from '#testing/run-command.js';
import { cleanEnv, gitRepo, scratchDir, writeFiles } from '#testing/scratch.js';

const EXAMPLE = '.github/workflows/refute.yml';
const action = freshAction();
let programs = '';
beforeAll(async () => {
  // act runs a JavaScript action with the node on PATH, and GitHub would use 24.
  programs = await condaPrograms('act-0.2.87-actionlint-1.7.12', [
    'act=0.2.87',
    'actionlint=1.7.12',
    'nodejs=24',
  ]);
});

function runProgram(name, args, cwd, env = {}) {
  const options = { cwd, env: cleanEnv({ PATH: `${programs}${delimiter}${process.env.PATH}`, ...env }) };
  return new Promise((resolve) => {
    execFile(join(programs, name), args, options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, log: stdout + stderr }),
    );
  });
}

/** Puts the workflows and the Action where this repository has them. */
function install(folder) {
  for (const path of ['.github', 'packages/action/action.yml'])
    cpSync(repoPath(path), join(folder, path), { recursive: true });
  cpSync(action, join(folder, 'packages/action'), { recursive: true });
  return folder;
}

/** The example as it is, on this machine and with no Docker. */
async function runExample({ pull, github, model }, event, key = KEY) {
  const temp = scratchDir({ 'event.json': JSON.stringify(event.payload) });
  const proxy = await deadEndProxy();
  const variables = {
    ...proxy,
    GITHUB_API_URL: github.apiUrl,
    GITHUB_SERVER_URL: github.url,
    GITHUB_REPOSITORY: REPOSITORY,
  };
  const args = [
    [event.name, '--workflows', EXAMPLE, '--eventpath', join(temp, 'event.json')],
    ['--platform', 'ubuntu-latest=-self-hosted', '--no-cache-server', '--container-daemon-socket', '-'],
    ['--secret', `GITHUB_TOKEN=${TOKEN}`, ...(key ? ['--secret', `REFUTE_API_KEY=${key}`] : [])],
    ['--var', `REFUTE_BASE_URL=${model.baseUrl}`, '--var', 'REFUTE_MODEL=scripted'],
    ...Object.entries(variables).map(([name, value]) => ['--env', `${name}=${value}`]),
  ];
  const offline = { ...proxy, ACT_DISABLE_VERSION_CHECK: '1', DOCKER_HOST: `unix://${temp}/no-docker` };
  return runProgram('act', args.flat(), install(pull.checkout()), offline);
}

test('act runs the example through a bug and its fix', async () => {
  const scene = await openScene(action);
  const first = await runExample(scene, pullEvent(scene.pull));
  expect(first).toMatchObject({ code: 0, log: expect.stringContaining('outcome=refuted') });
  expect(scene.comment()).toContain(SHOT);
  expect(scene.places()).toEqual(['src/cart.js:3 RIGHT']);
  expect(scene.model.calls.at(-1).prompt, 'the examiner has the checkout').toContain(
    'To see more of the repository',
  );
  for (const secret of [KEY, TOKEN]) expect(first.log).not.toContain(secret);

  scene.pull.push(FIXED);
  expect(await runExample(scene, pullEvent(scene.pull))).toMatchObject({ code: 0 });
  expect(scene.comment()).toContain('SURVIVED');
  expect(await runExample(scene, queueEvent(scene.pull))).toMatchObject({
    code: 0,
    log: expect.stringContaining('outcome=survived'),
  });
});

test('without its secret, the example skips a fork and fails elsewhere', async () => {
  const scene = await openScene(action);
  const fork = await runExample(scene, pullEvent(scene.pull, { from: 'other/shop' }), '');
  expect(fork).toMatchObject({ code: 0, log: expect.stringContaining('Not reviewed') });
  const own = await runExample(scene, pullEvent(scene.pull), '');
  expect(own).toMatchObject({ code: 1, log: expect.stringContaining('There is no API key') });
});

test("actionlint passes the workflows and the manual's examples, and checks them against action.yml", async () => {
  const folder = install(gitRepo({}).dir);
  const example = readFileSync(repoPath(EXAMPLE), 'utf8');
  const manual = readFileSync(repoPath('docs/action.md'), 'utf8');
  const blocks = [...manual.matchAll(/^```yaml\n(.*?)^```/gms)].map(([, block]) =>
    block.replace(/OWNER\/refute(\S+)@COMMIT/g, '.$1'),
  );
  const opening = 'on: pull_request\njobs:\n  job:\n    runs-on: ubuntu-latest\n    steps:\n';
  for (const [index, block] of blocks.entries()) {
    const workflow = block.startsWith('- ') ? opening + block.replace(/^(?=.)/gm, '      ') : block;
    writeFiles(folder, { [`.github/workflows/manual-${index}.yml`]: workflow });
  }
  expect(readdirSync(join(folder, '.github/workflows'))).toEqual(
    expect.arrayContaining(['ci.yml', 'manual-1.yml']),
  );
  expect(await runProgram('actionlint', [], folder)).toEqual({ code: 0, log: '' });

  writeFiles(folder, { [EXAMPLE]: example.replace('api-key:', 'api_key:') });
  expect(await runProgram('actionlint', [], folder)).toMatchObject({
    code: 1,
    log: expect.stringContaining('"api_key" is not defined'),
  });
});
