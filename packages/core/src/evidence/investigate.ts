import { ask, type Question } from '../llm/ask.js';
import type { LLMClient, Message, Speaker } from '../llm/client.js';
import { fence } from '../llm/fence.js';
import { Run } from '../run/run.js';
import type { Lookup } from '../run/statements.js';
import { describeLookup, performLookup } from './lookups.js';
import type { Workspace } from './workspace.js';

const MAX_LOOKUP_TURNS = 5;

export interface Inquiry<T> extends Omit<Question<T>, 'model'> {
  workspace?: Workspace;
  /** Sees each reply that asks for look-ups. `check` sees only the final one. */
  onInterim?: (answer: T) => Promise<void>;
  /** Carries out what else a reply asks for, before its look-ups. Any results earn it another turn. */
  act?: (answer: T) => Promise<string[]>;
  /** How many times results are sent back. */
  maxTurns?: number;
  /** Called when the last of those turns is spent. */
  onCap?: () => void;
}

/** `ask`, in a bounded loop of look-ups. They travel in the reply, so any `LLMClient` will do. */
export async function investigate<T extends { lookups: Lookup[] }>(
  run: Run,
  speaker: Speaker,
  { workspace, onInterim, act, maxTurns = MAX_LOOKUP_TURNS, onCap, check, ...question }: Inquiry<T>,
): Promise<T> {
  const seen = new Set<string>();
  let messages: Message[] = question.messages;
  let turnsLeft = workspace ? maxTurns : 0;
  const isFinal = (answer: T): boolean => turnsLeft === 0 || answer.lookups.length === 0;

  for (;;) {
    const answer = await ask(run.clientFor(speaker), {
      ...question,
      model: speaker.model,
      messages,
      check: async (reply, isLastTry) => (check && isFinal(reply) ? check(reply, isLastTry) : reply),
    });
    const acted = (await act?.(answer)) ?? [];
    if (!workspace || turnsLeft === 0 || acted.length + answer.lookups.length === 0) return answer;
    await onInterim?.(answer);

    // After an action, the same look-up may give something new.
    if (acted.length > 0) seen.clear();
    const results = acted.map((result) => fence('result', result));
    for (const lookup of answer.lookups) {
      if (seen.has(describeLookup(lookup))) continue;
      seen.add(describeLookup(lookup));
      run.emit({ type: 'lookup', speaker, lookup });
      results.push(fence('result', await performLookup(workspace, lookup)));
    }
    if (turnsLeft === 1) onCap?.();
    // A model that only repeats itself will learn nothing from more turns.
    turnsLeft = results.length === 0 ? 0 : turnsLeft - 1;
    const next = turnsLeft === 0 ? 'No more look-ups. Give your final answer now.' : 'Go on.';
    messages = [
      ...messages,
      { role: 'assistant', content: JSON.stringify(answer) },
      { role: 'user', content: [...results, next].join('\n\n') },
    ];
  }
}

/** `investigate`, for a conversation that is no part of a protocol's run. */
export function askWithLookups<T extends { lookups: Lookup[] }>(
  client: LLMClient,
  speaker: Speaker,
  inquiry: Inquiry<T>,
): Promise<T> {
  const { signal } = inquiry;
  const stoppable: LLMClient = { complete: (request) => client.complete({ ...request, signal }) };
  return investigate(new Run(stoppable, {}), speaker, inquiry);
}
