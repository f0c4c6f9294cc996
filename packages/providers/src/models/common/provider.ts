import type { LLMClient, LLMRequest, NameSetting } from '@refute/core';
import type { Environment } from '../../system/environment.js';

export type { Environment };

/** A download or an install that a model needs before its first call. */
export interface SetupProgress {
  label: string;
  doneBytes: number;
  /** Absent while the size is unknown. */
  totalBytes?: number;
  finished: boolean;
}

export interface ProviderSettings {
  env: Environment;
  /** For one attempt at one call. Absent, the provider's own default holds. */
  timeoutMs?: number;
  /** The most that one reply may take, thinking included. Absent, the cap starts at 8,192 and may grow. */
  maxOutputTokens?: number;
  signal?: AbortSignal;
  /** Something that the user should read once. */
  onNotice?: (message: string) => void;
  onProgress?: (progress: SetupProgress) => void;
  /** Spells the settings and variables that notices and errors name. Absent, settings are flags. */
  nameSetting?: NameSetting;
}

export interface ConnectionRequest extends LLMRequest {
  /** Called when the model has read the prompt, which is before any text if it thinks first. */
  onBegin?: () => void;
}

/** One model, ready to be asked. It makes one attempt a call; retries, cache and budget wrap it. */
export interface ModelConnection extends LLMClient {
  /** Its context in tokens, where that is known. */
  contextTokens?: number;
  /** Whether its prefix cache can be read only once a first reply has begun, so that one call should go ahead. */
  cachesOnceBegun?: boolean;
  close?(): Promise<void>;
}

export interface Readiness {
  ready: boolean;
  /** What was found. */
  detail: string;
  /** What to do, when it is not ready. */
  cure?: string;
}

/** A source of models. To add one, write a file that exports this and list it in `providers.ts`. */
export interface Provider {
  /** `openai` in `openai:gpt-6-luna`. */
  prefix: string;
  /** What messages call it, such as `OpenAI`. */
  label?: string;
  /** Whether the prefix alone names a model, as `local` does. */
  standsAlone?: boolean;
  /** The model, without the prefix, used when the user names none. '' leaves the choice to the runtime. */
  defaultModel(env: Environment): string;
  /** The variable whose presence makes this provider the default. */
  keyVariable?: string;
  /** The variable for the key of a server of the user's own, which may need none. */
  optionalKeyVariable?: string;
  /** Matches its keys, and no other provider's. */
  keyShape?: RegExp;
  /** Whether it runs a program on this machine, which the Action never does. */
  runsProgram?: boolean;
  /** A review's rounds of look-ups, where its calls are too slow for the usual number. */
  defaultTurns?: number;
  /** Where a model is, never with a key: the cache keeps replies from different places apart. */
  address?(env: Environment, model: string): string;
  /** Whether its models can be asked through an OpenAI batch file. */
  batchable?: boolean;
  /** Says whether it could be used now, without calling a model, downloading or logging in. */
  check(settings: ProviderSettings): Promise<Readiness>;
  /** `model` has no prefix. Rejects with a `RefuteError` that names the cure when it cannot be used. */
  connect(model: string, settings: ProviderSettings): Promise<ModelConnection>;
}
