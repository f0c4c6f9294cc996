// Builds both frontends with one more entry in each table, and nothing else changed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { pullRequest } from '#testing/github/pull-request.js';
import { pullEvent, runStep } from '#testing/github/runner.js';
import { BUGGY, SOUND } from '#testing/github/scene.js';
import { githubServer } from '#testing/github/server.js';
import { modelServer } from '#testing/model-server.js';
import { holds } from '#testing/replies.js';
import { repoPath, runNode } from '#testing/run-command.js';
import { scratchDir } from '#testing/scratch.js';
import { FOR_NODE } from '../scripts/bundling.js';

const PROVIDER = `hostedProvider({
  prefix: 'acme', label: 'Acme', defaultModel: 'small', keyVariable: 'ACME_API_KEY', keyShape: /^acme-/,
  urlVariable: 'ACME_BASE_URL', defaultUrl: 'http://127.0.0.1:9', dialect: ({ chatCompletions }) => chatCompletions(),
}),`;
const SETTING = `patienceLevel: { ...models, type: wholeNumber, value: 'n', help: 'how patient to be' },`;
/** The real jobs, except that the panel's first writes down the settings that it is given. */
const WATCHED_JOBS = `
import { writeFileSync } from 'node:fs';
import { panelJob as real } from './index.ts';
export * from './index.ts';
export const panelJob = (input, settings, context) => {
  writeFileSync(process.env.SEEN, JSON.stringify(settings));
  return real(input, settings, context);
};`;

const additions = {
  name: 'additions',
  setup(bundler) {
    const add = (filter, after, entry, imports = '') =>
      bundler.onLoad({ filter }, ({ path }) => ({
        contents: imports + readFileSync(path, 'utf8').replace(after, `$&${entry}`),
        loader: 'ts',
      }));
    add(
      /models.providers\.ts$/,
      /PROVIDERS.* = \[/,
      PROVIDER,
      "import { hostedProvider } from './hosted/hosted-provider.js';",
    );
    add(/settings.table\.ts$/, /SETTINGS = \{/, SETTING);
    bundler.onResolve({ filter: /^@refute\/jobs$/ }, () => ({ path: 'jobs', namespace: 'watched' }));
    bundler.onLoad({ filter: /^/, namespace: 'watched' }, () => ({
      contents: WATCHED_JOBS,
      resolveDir: repoPath('packages/jobs/src'),
    }));
  },
};

async function buildWithAdditions(entry) {
  const dir = scratchDir();
  const program = join(dir, 'bundle/index.mjs');
  const external = ['react-devtools-core', '@refute/tui'];
  await build({
    ...FOR_NODE,
    entryPoints: [entry],
    outfile: program,
    tsconfig: 'tsconfig.json',
    external,
    plugins: [additions],
  });
  const model = await modelServer(() => holds());
  const env = { ACME_BASE_URL: model.baseUrl, SEEN: join(dir, 'seen.json') };
  const arrived = () => ({
    model: model.calls[0].model,
    key: model.requests[0].headers.authorization,
    setting: JSON.parse(readFileSync(env.SEEN, 'utf8')).patienceLevel,
  });
  return { dir, program, env, arrived };
}

it('a provider and a setting each reach the CLI from one entry', async () => {
  const { program, env, arrived } = await buildWithAdditions('packages/cli/src/bin.ts');
  expect((await runNode(program, ['--help'])).stdout).toMatch(/--patience-level <n> +how patient to be/);
  const run = await runNode(program, ['A claim.', '--patience-level', '7'], {
    env: { ...env, ACME_API_KEY: 'acme-key' },
  });
  expect(run.code).toBe(0);
  expect(arrived()).toEqual({ model: 'small', key: 'Bearer acme-key', setting: 7 });
});

it('and the Action', async () => {
  const { dir, env, arrived } = await buildWithAdditions('packages/action/src/main.ts');
  const pull = pullRequest(SOUND);
  pull.push(BUGGY);
  const run = await runStep(dir, {
    github: await githubServer(pull, {}),
    event: pullEvent(pull),
    inputs: { 'api-key': 'acme-key' },
    env: { ...env, 'INPUT_PATIENCE-LEVEL': '7' },
  });
  expect(run.outputs.outcome).toBe('survived');
  expect(arrived()).toEqual({ model: 'small', key: 'Bearer acme-key', setting: 7 });
});
