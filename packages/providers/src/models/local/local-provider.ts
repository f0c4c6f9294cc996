import { statSync } from 'node:fs';
import type {
  Environment,
  ModelConnection,
  Provider,
  ProviderSettings,
  Readiness,
} from '../common/provider.js';
import { modelSource } from './model-source.js';

/** Apache-2.0, 2.5 GB, and trained to answer without a thinking phase, which a grammar leaves no room for. */
const DEFAULT_MODEL = 'unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_K_M.gguf';

function defaultModel(env: Environment): string {
  return env.REFUTE_LOCAL_MODEL?.trim().replace(/^local:/, '') || DEFAULT_MODEL;
}

/** A GGUF model run by llama.cpp in this process. Its runtime and weights come on first use. */
export const localProvider: Provider = {
  prefix: 'local',
  standsAlone: true,
  runsProgram: true,
  defaultTurns: 2,
  defaultModel,

  address(env: Environment, model: string): string {
    const source = modelSource(model || defaultModel(env), env);
    if (!('path' in source)) return JSON.stringify(source);
    // Other weights may come to have the same file name.
    const { size, mtimeMs } = statSync(source.path);
    return `${size} ${mtimeMs}`;
  },

  async check(settings: ProviderSettings): Promise<Readiness> {
    const { checkLocal } = await import('./local-connection.js');
    return checkLocal(defaultModel(settings.env), settings);
  },

  async connect(model: string, settings: ProviderSettings): Promise<ModelConnection> {
    const { connectLocal } = await import('./local-connection.js');
    return connectLocal(model || defaultModel(settings.env), settings);
  },
};
