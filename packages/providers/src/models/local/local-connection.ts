import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { type LLMReply, type LLMRequest, oneLine, RefuteError, toRefuteError } from '@refute/core';
import type { ModelConnection, ProviderSettings, Readiness } from '../common/provider.js';
import { generate } from './generate.js';
import { type LoadedModel, loadModel, readTuning } from './load-model.js';
import { modelSource } from './model-source.js';
import { PrefixQueue } from './prefix-queue.js';
import { loadRuntime, runtimeFolder } from './runtime.js';
import { fetchWeights, weightsOnDisk } from './weights.js';

/** A laptop's CPU needs many minutes to read a full context. */
const DEFAULT_TIMEOUT_MS = 30 * 60_000;
const SMALL_MODEL_PARAMETERS = 20e9;

export function checkLocal(name: string, settings: ProviderSettings): Readiness {
  try {
    readTuning(settings.env);
    const missing = [
      !existsSync(runtimeFolder(settings)) && 'its runtime',
      !weightsOnDisk(modelSource(name, settings.env), settings) && 'its weights',
    ].filter(Boolean);
    const state = missing.length > 0 ? `downloads ${missing.join(' and ')} on first use` : 'is installed';
    return { ready: true, detail: `${oneLine(name)} ${state}` };
  } catch (error) {
    return { ready: false, detail: `${oneLine(name)} cannot be used`, cure: toRefuteError(error).message };
  }
}

export async function connectLocal(name: string, settings: ProviderSettings): Promise<ModelConnection> {
  const { env, signal } = settings;
  try {
    const tuning = readTuning(env);
    // Refuses a platform with no build before gigabytes are fetched for it.
    runtimeFolder(settings);
    const path = await fetchWeights(modelSource(name, env), settings);
    const loaded = await loadModel(await loadRuntime(settings), path, tuning, signal);
    if (loaded.model.fileInsights.totalParameters < SMALL_MODEL_PARAMETERS) {
      settings.onNotice?.(
        `${oneLine(basename(path, '.gguf'))} is a small model, and a small model is a weak judge: take its verdicts as hints.`,
      );
    }
    return connectionTo(loaded, settings);
  } catch (cause) {
    if (signal?.aborted) throw stopped();
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    const message = `Could not set up the local model (${oneLine(cause.message)}). Check permissions and free space, or set REFUTE_CACHE_DIR to another folder.`;
    throw new RefuteError('model', message, { cause });
  }
}

function connectionTo(loaded: LoadedModel, settings: ProviderSettings): ModelConnection {
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = settings;
  const queue = new PrefixQueue();
  let closing: Promise<void> | undefined;

  const complete = async (request: LLMRequest): Promise<LLMReply> => {
    const isStopped = (): boolean => Boolean(closing || request.signal?.aborted || settings.signal?.aborted);
    const takeTurn = (): Promise<LLMReply> => {
      const deadline = performance.now() + timeoutMs;
      const checkpoint = (): void => {
        if (isStopped()) throw stopped();
        if (performance.now() < deadline) return;
        const message = `The local model did not answer within ${timeoutMs / 1000} s.`;
        // A second attempt starts from what this one evaluated.
        throw new RefuteError(
          'timeout',
          (name) => `${message} Raise ${name('timeout')}, or use a smaller model.`,
          { retryable: true, setting: 'timeout' },
        );
      };
      checkpoint();
      return generate(loaded, request, checkpoint, settings.maxOutputTokens);
    };
    const prompt = request.messages.map(({ content }) => content).join('\n');
    return queue.run(prompt, request.signal, takeTurn).catch((error) => {
      throw isStopped() ? stopped() : toRefuteError(error);
    });
  };

  return {
    contextTokens: loaded.sequence.contextSize,
    complete,
    // It takes a turn, so that nothing is freed under a step that is running.
    close: () => (closing ??= queue.run('', undefined, () => loaded.model.dispose())),
  };
}

function stopped(): RefuteError {
  return new RefuteError('aborted', 'The local model was stopped.');
}
