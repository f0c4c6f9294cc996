import { ask, type Question } from '../llm/ask.js';
import type { LLMClient, Message, Speaker } from '../llm/client.js';
import { estimateTokens } from '../llm/estimate-tokens.js';
import { fence } from '../llm/fence.js';
import { Run } from '../run/run.js';
import type { Lookup } from '../run/statements.js';
import { type Allowance, hasRoom } from './allowance.js';
import { describeLookup, performLookup } from './lookups.js';
import type { Workspace } from './workspace.js';

const MAX_LOOKUP_TURNS = 5;
/** Low, since code is dense. */
const CHARACTERS_A_TOKEN = 3;

export interface Inquiry<T> extends Omit<Question<T>, 'model' | 'isLastTurn'> {
  workspace?: Workspace;
  /** Sees each reply that asks for look-ups. `check` sees only the final one. */
  onInterim?: (answer: T) => Promise<void>;
  /** Carries out what else a reply asks for, before its look-ups. Any results earn it another turn. */
  act?: (answer: T) => Promise<string[]>;
  /** How many times results are sent back. */
  maxTurns?: number;
  /** Takes the place of `maxTurns`, and ends the look-ups in time for a last answer. */
  allowance?: Allowance;
  /** Called when the last of those turns is spent. */
  onCap?: () => void;
}

interface Gathering {
  seen: Set<string>;
  allowance: Allowance | undefined;
  hasRoomFor(length: number): boolean;
  perform(lookup: Lookup): Promise<string>;
}

/** The results of the look-ups that are new, as far as there is room for them. */
async function gather(
  lookups: readonly Lookup[],
  { seen, allowance, hasRoomFor, perform }: Gathering,
): Promise<string[]> {
  const results: string[] = [];
  let length = 0;
  for (const lookup of lookups) {
    const name = describeLookup(lookup);
    if (seen.has(name)) continue;
    const isAllowed = results.length < (allowance?.lookupsATurn ?? lookups.length);
    const result = isAllowed ? await perform(lookup) : '';
    if (!isAllowed || !hasRoomFor(length + result.length)) {
      const why = isAllowed ? 'there is no room for more' : 'that is too many for one turn';
      return [...results, fence('result', `Not done, from ${name} on: ${why}.`)];
    }
    seen.add(name);
    length += result.length;
    results.push(fence('result', result));
  }
  return results;
}

/** `ask`, in a bounded loop of look-ups. They travel in the reply, so any `LLMClient` will do. */
export async function investigate<T extends { lookups: Lookup[] }>(
  run: Run,
  speaker: Speaker,
  {
    workspace,
    onInterim,
    act,
    maxTurns = MAX_LOOKUP_TURNS,
    allowance,
    onCap,
    check,
    ...question
  }: Inquiry<T>,
): Promise<T> {
  const seen = new Set<string>();
  // Only ever appended to, so that each turn finds the one before in a prefix cache.
  let messages: Message[] = question.messages;
  let turnsLeft = workspace ? (allowance?.turns ?? maxTurns) : 0;
  const isFinal = (answer: T): boolean => turnsLeft === 0 || answer.lookups.length === 0;
  const tokensWith = (content: string): number =>
    estimateTokens([...messages, { role: 'user', content }], speaker.model);

  for (;;) {
    const answer = await ask(run.clientFor(speaker), {
      ...question,
      model: speaker.model,
      messages,
      isLastTurn: turnsLeft === 0,
      check: async (reply, isLastTry) => (check && isFinal(reply) ? check(reply, isLastTry) : reply),
    });
    const acted = (await act?.(answer)) ?? [];
    if (!workspace || turnsLeft === 0 || acted.length + answer.lookups.length === 0) return answer;
    await onInterim?.(answer);
    messages = [...messages, { role: 'assistant', content: JSON.stringify(answer) }];

    // After an action, the same look-up may give something new.
    if (acted.length > 0) seen.clear();
    const found = await gather(answer.lookups, {
      seen,
      allowance,
      hasRoomFor: (length) => hasRoom(allowance, tokensWith('') + length / CHARACTERS_A_TOKEN, 1),
      perform(lookup) {
        run.emit({ type: 'lookup', speaker, lookup });
        return performLookup(workspace, lookup, allowance?.linesARead);
      },
    });
    const results = [...acted.map((result) => fence('result', result)), ...found];
    const isCapped = turnsLeft === 1 || !hasRoom(allowance, tokensWith(results.join('')), 2);
    if (isCapped) onCap?.();
    // A model that only repeats itself will learn nothing from more turns.
    turnsLeft = isCapped || results.length === 0 ? 0 : turnsLeft - 1;
    const next = turnsLeft === 0 ? 'No more look-ups. Give your final answer now.' : 'Go on.';
    messages = [...messages, { role: 'user', content: [...results, next].join('\n\n') }];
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
