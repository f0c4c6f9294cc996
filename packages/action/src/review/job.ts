import { readdirSync, realpathSync } from 'node:fs';
import { info } from '@actions/core';
import { type LLMClient, RefuteError } from '@refute/core';
import { connectModels, type GitWorkspace, openWorkspace } from '@refute/providers';
import type { ModelChoice } from '../choose-models.js';
import type { GitHub } from '../github/client.js';
import type { Inputs } from '../inputs.js';
import { logLine, warn } from '../log.js';

/** What both kinds of review work with. */
export interface Job {
  inputs: Inputs;
  choice: ModelChoice;
  github: GitHub;
}

/** A provider's cure names the command's flags and variables. Here they are inputs. */
function inTermsOfInputs(message: string, { choice, inputs }: Job): string {
  return message
    .replace(/--(budget|concurrency|max-diff-bytes|model|timeout)\b/g, 'the input $1')
    .replace(/\b[A-Z]+_(?:API_KEY|BASE_URL)\b/g, (name) => {
      if (name === 'REFUTE_BASE_URL' && inputs.baseUrl) return 'the input base-url';
      return name === choice.keyVariable ? 'the input api-key' : name;
    });
}

export async function withModels<R>(
  job: Job,
  use: (client: LLMClient, contextTokens?: number) => Promise<R>,
): Promise<R> {
  const { choice, inputs } = job;
  const reword = (thrown: unknown): never => {
    if (thrown instanceof RefuteError) thrown.message = inTermsOfInputs(thrown.message, job);
    throw thrown;
  };
  const { client, contextTokens, close } = await connectModels({
    models: choice.models,
    env: choice.env,
    budgetTokens: inputs.budget,
    timeoutMs: inputs.timeoutMs,
    onNotice: (message) => info(logLine(message)),
  }).catch(reword);
  try {
    return await use({ complete: (request) => client.complete(request).catch(reword) }, contextTokens);
  } finally {
    await close();
  }
}

/** The checkout at the top of the job's workspace, if there is one that can be read. */
export async function openCheckout(folder: string): Promise<GitWorkspace | undefined> {
  try {
    // Windows looks for a program in the working folder first, and would run the pull request's git.cmd.
    if (process.platform === 'win32' && readdirSync(folder).some((name) => /^git\./i.test(name))) {
      throw new Error('it holds a file that Windows would run in place of git.');
    }
    const checkout = await openWorkspace(folder);
    // A self-hosted runner may itself lie inside some repository.
    return checkout?.root === realpathSync.native(folder) ? checkout : undefined;
  } catch (error) {
    warn(`The checkout is not used: ${(error as Error).message}`);
    return undefined;
  }
}
