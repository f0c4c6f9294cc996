import type { Environment } from '@refute/providers';
import { openCheckout } from './checkout/open-checkout.js';
import { chooseModels } from './choose-models.js';
import type { GitHub } from './github/client.js';
import type { Setup } from './review/setup.js';
import type { Inputs } from './step/inputs.js';
import { nameAsInput } from './step/name-input.js';
import { splitList } from './step/read-settings.js';

interface Surroundings {
  env: Environment;
  github: GitHub;
  onNotice(text: string): void;
}

/** Turns the inputs into what a job takes. Undefined where there is no key. */
export async function prepare(
  inputs: Inputs,
  { env, github, onNotice }: Surroundings,
): Promise<Setup | undefined> {
  const { model = '', models = splitList(model), ...settings } = inputs.settings;
  const examiner = inputs.findings ? undefined : settings.examiner;
  const choice = chooseModels({ ...inputs, models, examiner }, env);
  if (!choice) return undefined;
  const checkout = await openCheckout(inputs.workspace);
  const nameSetting = nameAsInput({
    [choice.keyVariable]: 'api-key',
    ...(inputs.baseUrl && { REFUTE_BASE_URL: 'base-url' }),
  });
  return {
    settings: { ...settings, models: choice.models, repo: checkout ?? false },
    context: { env: choice.env, cwd: inputs.workspace, onNotice, nameSetting },
    github,
  };
}
