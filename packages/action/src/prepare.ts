import { tmpdir } from 'node:os';
import { charsPerToken } from '@refute/core';
import { applyConfig, readConfig, type Settings, settingsOf, type TeamFiles } from '@refute/jobs';
import type { Environment } from '@refute/providers';
import { fetchCommits } from './checkout/fetch-commits.js';
import { openCheckout } from './checkout/open-checkout.js';
import { chooseModels, hasKey, type ModelChoice } from './choose-models.js';
import { explain, type GitHub, hasStatus } from './github/client.js';
import type { Setup } from './review/setup.js';
import type { Inputs } from './step/inputs.js';
import { nameAsInput } from './step/name-input.js';
import { splitList } from './step/read-settings.js';
import type { Revision } from './step/trigger.js';
import { filesAt } from './team/files-at.js';
import { trustNamedFiles } from './team/named-files.js';

/** The default budget is 400,000 tokens of four characters, and as much text for a model with shorter ones. */
const BUDGET_CHARACTERS = 1_600_000;
const NO_FILES: TeamFiles = { read: async () => undefined, list: async () => [] };

export interface Surroundings {
  env: Environment;
  github: GitHub;
  onNotice(text: string): void;
}

function choose(inputs: Inputs, settings: Settings, env: Environment): ModelChoice | undefined {
  const { model = '', models = splitList(model) } = settings;
  const examiner = inputs.command === 'verify' ? undefined : settings.examiner;
  return chooseModels({ ...inputs, models, examiner }, env);
}

/** Where the team's settings come from. Only a review asks GitHub for them when there is no checkout. */
async function openBase(
  { command, token }: Inputs,
  revision: Revision | undefined,
  checkout: string | undefined,
  { github, onNotice }: Surroundings,
): Promise<TeamFiles> {
  if (!checkout && !(revision && command === 'review')) return NO_FILES;
  if (checkout && revision && command === 'review') {
    await fetchCommits([revision.head, revision.base], checkout, token).catch((error: Error) =>
      onNotice(
        `A commit could not be fetched, so look-ups may read the checkout with the diff applied. ${error.message}`,
      ),
    );
  }
  return filesAt(revision?.base ?? 'HEAD', checkout, github).catch((error) => {
    // A token for pull requests alone can still review one.
    if (!hasStatus(error, 403, 404)) throw error;
    onNotice(
      `The base's settings, rules and dismissals were not used. ${explain(error, '"contents: read"')}`,
    );
    return NO_FILES;
  });
}

/** A probe runs the change's code, so only someone who may push to the repository gets one. */
function withoutForeignProbes(
  settings: Settings,
  revision: Revision | undefined,
  { onNotice }: Surroundings,
): Settings {
  if (!settings.prove || revision?.isOwn) return settings;
  onNotice('Nothing was run: prove is only for a pull request from a branch of this repository.');
  return { ...settings, prove: false };
}

function noteIdleInputs({ command, settings }: Inputs, { onNotice }: Surroundings): void {
  if (command === 'verify') return;
  const idle = settingsOf('action').filter(
    ({ name, commands }) => settings[name] && !commands.includes(command),
  );
  if (idle.length > 0) onNotice(`Not used with mode: ${command}: ${idle.map(({ key }) => key).join(', ')}.`);
}

/** Turns the inputs and the base's config into what a job takes. Undefined where there is no key. */
export async function prepare(
  inputs: Inputs,
  revision: Revision | undefined,
  surroundings: Surroundings,
): Promise<Setup | undefined> {
  const { env, github, onNotice } = surroundings;
  // Without a key, only a model that needs none is worth a request.
  if (!hasKey(inputs, env) && !choose(inputs, inputs.settings, env)) return undefined;

  noteIdleInputs(inputs, surroundings);
  const checkout = await openCheckout(inputs.workspace);
  const base = await openBase(inputs, revision, checkout, surroundings);
  const configured = applyConfig(inputs.command, inputs.settings, await readConfig(base), env);
  const choice = choose(inputs, configured, env);
  if (!choice) return undefined;
  const temp = env.RUNNER_TEMP ?? tmpdir();
  const trusted =
    checkout && revision ? await trustNamedFiles(configured, { checkout, base, temp, onNotice }) : configured;
  const budget =
    trusted.budget ?? BUDGET_CHARACTERS / Math.min(...choice.models.map((model) => charsPerToken(model)));
  const nameSetting = nameAsInput({
    [choice.keyVariable]: 'api-key',
    ...(inputs.baseUrl && { REFUTE_BASE_URL: 'base-url' }),
  });
  return {
    settings: {
      ...withoutForeignProbes(trusted, revision, surroundings),
      model: undefined,
      models: choice.models,
      budget,
      repo: checkout ?? false,
    },
    context: { env: choice.env, cwd: inputs.workspace, onNotice, nameSetting },
    github,
    base,
  };
}
