import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { installChromium, openPage } from '#testing/chromium.js';
import { httpServer } from '#testing/http-server.js';
import { modelServer } from '#testing/model-server.js';
import { packTarballs } from '#testing/pack.js';
import { holds, objects } from '#testing/replies.js';
import { repoPath, runNode } from '#testing/run-command.js';
import { cleanEnv, scratchDir } from '#testing/scratch.js';

const TYPED = `
import { claimTarget, type LLMClient, type Outcome, runPanel } from '@refute/core';
const client: LLMClient = { complete: async ({ messages }) => ({ text: messages[0]?.content ?? '' }) };
export const outcome: Outcome = (await runPanel(client, claimTarget('A claim.'))).outcome;
// @ts-expect-error: the types are real, not any
await runPanel(client, 'A claim.');
`;
const PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="module">
import { claimTarget, MockClient, runPanel } from './dist/index.js';
const { outcome, killShot } = await runPanel(new MockClient(${JSON.stringify(objects())}), claimTarget('All primes are odd.'));
document.body.innerHTML = '<output>' + outcome + ': ' + killShot + '</output>';
</script><body>`;

/** A project that has installed core's tarball, and nothing else. */
function project(files) {
  const cwd = scratchDir({ 'package.json': '{"type": "module"}', ...files });
  execFileSync('npm', ['install', '--offline', '--no-audit', packTarballs().core], { cwd, env: cleanEnv() });
  expect(readdirSync(join(cwd, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['@refute']);
  return cwd;
}

beforeAll(installChromium);

it('runs a panel with a client of five lines', async () => {
  const dir = project();
  copyFileSync(repoPath('examples/core-alone.js'), join(dir, 'main.js'));
  const { env } = await modelServer(() => holds());
  expect((await runNode(join(dir, 'main.js'), ['Two is prime.'], { env })).stdout).toMatch(/^survived/);
});

it('compiles in a strict project without the types of Node', () => {
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: 'nodenext',
    target: 'es2022',
    types: [],
    noEmit: true,
  };
  const cwd = project({ 'main.ts': TYPED, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  expect(execFileSync(repoPath('node_modules/.bin/tsc'), { cwd, encoding: 'utf8' })).toBe('');
});

it('runs in a browser, unbundled', async () => {
  const core = join(project(), 'node_modules/@refute/core');
  const server = await httpServer(({ url }, response) =>
    url === '/'
      ? response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE)
      : response.writeHead(200, { 'content-type': 'text/javascript' }).end(readFileSync(join(core, url))),
  );
  const { page, problems } = await openPage(server.url);
  expect(await page.textContent('output')).toBe('refuted: 2 is an even prime.');
  expect(problems).toEqual([]);
});
