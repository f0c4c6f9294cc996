import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { oneLine, RefuteError, toRefuteError } from '@refute/core';
import type { Environment } from '../common/provider.js';
import type { ChatWrapper, Llama, LlamaModel, LlamaRuntime, Sequence } from './llama-types.js';
import { freeCoreGauge } from './threads.js';

/** More costs gigabytes of memory, and a small model makes little of it. */
const USUAL_CONTEXT_TOKENS = 16_384;

export interface Tuning {
  threads?: number;
  contextTokens?: number;
}

export interface LoadedModel {
  runtime: LlamaRuntime;
  llama: Llama;
  model: LlamaModel;
  sequence: Sequence;
  template: ChatWrapper;
  /** How many threads the next step should use. */
  threads(): number;
}

export function readTuning(env: Environment): Tuning {
  const read = (name: string, least: number, most: number): number | undefined => {
    if (!env[name]?.trim()) return undefined;
    const value = Number(env[name]);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new RefuteError(
      'input',
      `${name} must be a whole number from ${least} to ${most}. Correct or unset it.`,
    );
  };
  return {
    threads: read('REFUTE_LOCAL_THREADS', 1, 512),
    contextTokens: read('REFUTE_LOCAL_CONTEXT', 1024, 1_048_576),
  };
}

// One for the process, never disposed: a second one unhooks the logger, and logs then go to standard output.
const engines = new WeakMap<LlamaRuntime, Promise<Llama>>();
/** llama.cpp logs why a load failed, and throws only that it did. */
let firstLoggedError = '';

function startEngine(runtime: LlamaRuntime): Promise<Llama> {
  const logger = (_level: string, message: string): void => {
    firstLoggedError ||= message.trim();
  };
  return runtime
    .getLlama({ build: 'never', skipDownload: true, progressLogs: false, logLevel: 'error', logger })
    .catch((cause) => {
      throw failure(
        cause,
        "llama.cpp's binaries do not run here",
        'Run llama-server or Ollama and name that instead.',
      );
    });
}

export async function loadModel(
  runtime: LlamaRuntime,
  path: string,
  tuning: Tuning,
  signal?: AbortSignal,
): Promise<LoadedModel> {
  const engine = engines.get(runtime) ?? startEngine(runtime);
  engines.set(runtime, engine);
  const llama = await engine;
  const most = tuning.threads ?? Math.max(1, Math.min(llama.cpuMathCores, availableParallelism()));
  const threads = tuning.threads || llama.gpu ? () => most : freeCoreGauge(most);
  llama.maxThreads = most;

  firstLoggedError = '';
  let model: LlamaModel | undefined;
  try {
    model = await llama.loadModel({ modelPath: path, loadSignal: signal });
    const size = Math.min(tuning.contextTokens ?? USUAL_CONTEXT_TOKENS, model.trainContextSize);
    const context = await model.createContext({
      contextSize: tuning.contextTokens ? size : { min: Math.min(size, 2048), max: size },
      threads: { ideal: most, min: 1 },
      createSignal: signal,
    });
    return {
      runtime,
      llama,
      model,
      sequence: context.getSequence(),
      template: templateOf(runtime, model),
      threads,
    };
  } catch (cause) {
    await model?.dispose();
    // The log may arrive just after the failure.
    await setImmediate();
    const cure =
      'Check that the file is a whole chat model; if memory is short, lower REFUTE_LOCAL_CONTEXT or name a smaller one.';
    throw failure(cause, `Could not load ${oneLine(path)}`, cure);
  }
}

function failure(cause: unknown, problem: string, cure: string): RefuteError {
  const reason = oneLine(firstLoggedError || toRefuteError(cause).message, 300);
  return new RefuteError('model', `${problem} (${reason}). ${cure}`, { cause });
}

/** The model's chat template with thinking switched off, since the grammar admits only the answer. */
function templateOf(runtime: LlamaRuntime, model: LlamaModel): ChatWrapper {
  const mayThink = model.fileInfo.metadata.tokenizer?.chat_template?.includes('enable_thinking');
  return runtime.resolveChatWrapper(model, {
    warningLogs: false,
    customWrapperSettings: {
      qwen: mayThink ? { thoughts: 'discourage' } : {},
      gemma4: { reasoning: false },
      seed: { thinkingBudget: 0 },
      jinjaTemplate: { reasoning: false },
    },
  });
}
