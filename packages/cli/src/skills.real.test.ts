import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { modelServer } from '#testing/model-server.js';
import { installAgents, realAgents } from '#testing/real-agents.js';
import { repoPath } from '#testing/run-command.js';
import { gitRepo, scratchDir } from '#testing/scratch.js';

const SKILLS = ['review', 'adversarialize', 'refute', 'spar', 'verify'];
const COMMAND = /^refute adversarialize - .*?^END_OF_TASK$/ms;

beforeAll(installAgents);

it('the real claude validates and installs the plugin, and a skill drives refute', async () => {
  const { env, calls, runBare } = await realAgents(({ step, prompt }) =>
    step === 0 ? { tool: 'Bash', input: { command: COMMAND.exec(prompt)?.[0] } } : { prose: 'Done.' },
  );
  const claude = async (...args) => (await runBare('claude', args)).stdout;
  for (const path of ['.', 'plugin']) await claude('plugin', 'validate', '--strict', repoPath(path));
  await claude('plugin', 'marketplace', 'add', repoPath('.'));
  await claude('plugin', 'install', 'refute@refute');

  const answers = { edits: { report: 'The answer is 42.' }, findings: { findings: [] } };
  const model = await modelServer(({ schema }) => answers[schema]);
  const bin = scratchDir();
  symlinkSync(repoPath('dist/refute.js'), join(bin, 'refute'));
  Object.assign(env, model.env, { PATH: bin + delimiter + env.PATH });
  await runBare('claude', ['-p', '--allowedTools', 'Bash'], {
    cwd: gitRepo({}).dir,
    input: '/refute:adversarialize',
  });
  for (const name of SKILLS) expect(calls[0].prompt).toContain(`refute:${name}`);
  expect(calls[1].prompt).toMatch(/DONE: 0 files changed.*The answer is 42/s);
});

it('the real codex installs the plugin, and offers its skills to the model', async () => {
  const { runBare } = await realAgents(() => ({ prose: 'Done.' }));
  const codex = async (...args) => (await runBare('codex', args)).stdout;
  await codex('plugin', 'marketplace', 'add', repoPath('.'));
  await codex('plugin', 'add', 'refute@refute');
  // Not `exec`, which with plugins switched on fetches its maker's catalogue.
  const prompt = await codex('debug', 'prompt-input');
  for (const name of SKILLS) expect(prompt).toContain(`refute:${name}`);
});
