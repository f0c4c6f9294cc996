import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type LLMClient, type LLMReply, type LLMRequest, oneLine, RefuteError } from '@refute/core';
import pLimit from 'p-limit';
import { runProcess } from '../../system/process/run-process.js';
import { withScratchDir } from '../../system/process/with-scratch-dir.js';
import type { ProviderSettings } from '../common/provider.js';
import type { Agent, AgentName } from './agent.js';
import { flattenMessages } from './flatten-messages.js';
import { openAgent } from './open-agent.js';

/** Each call is a large process, and a subscription's rate limit is low. Shared by all of a program's models. */
const SLOTS = { claude: pLimit(5), codex: pLimit(5) };
const TIMEOUT_MS = { client: 10 * 60_000, writer: 60 * 60_000 };

/** A client with no tools or, given a folder, a writer in it. Rejects with code `auth` when not ready. */
export async function agentClient(
  name: AgentName,
  model: string,
  settings: ProviderSettings,
  writeIn?: string,
): Promise<LLMClient> {
  if (/^-|\p{Cc}/u.test(model)) throw new RefuteError('input', `"${oneLine(model)}" is not a model name.`);
  const { agent, readiness } = await openAgent(name, settings);
  if (!agent) throw new RefuteError('auth', `${readiness.detail} ${readiness.cure}`);
  return { complete: (request) => SLOTS[name](() => call(agent, model, request, settings, writeIn)) };
}

function call(
  agent: Agent,
  model: string,
  request: LLMRequest,
  settings: ProviderSettings,
  writeIn: string | undefined,
): Promise<LLMReply> {
  return withScratchDir(async (filesDir) => {
    const role = writeIn === undefined ? 'client' : 'writer';
    const cwd = writeIn ?? join(filesDir, 'empty');
    if (role === 'client') await mkdir(cwd);
    const { system, prompt } = flattenMessages(request.messages);
    const { schema } = request.schema;
    const args = await agent.prepare({ role, model, system, prompt, schema, cwd, filesDir });
    const result = await runProcess(agent.name, args, {
      cwd,
      env: { ...agent.env, PWD: cwd },
      input: prompt,
      timeoutMs: settings.timeoutMs ?? TIMEOUT_MS[role],
      signal: AbortSignal.any([request.signal, settings.signal].filter((signal) => signal !== undefined)),
    }).catch((error: unknown) => {
      if (!(error instanceof RefuteError) || error.code !== 'timeout') throw error;
      // A second attempt by a writer would start on half-made edits.
      const retryable = role === 'client';
      throw new RefuteError('timeout', (spell) => `${error.message} Allow longer with ${spell('timeout')}.`, {
        retryable,
        setting: 'timeout',
      });
    });
    const reply = agent.readReply(result);
    if (reply.text.trim() === '') {
      throw new RefuteError('reply', `${agent.name} ended without an answer. Try again, or update it.`);
    }
    request.onText?.(reply.text);
    return reply;
  });
}
