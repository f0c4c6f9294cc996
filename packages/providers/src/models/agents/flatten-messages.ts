import { createHash } from 'node:crypto';
import type { Message } from '@refute/core';

/** A conversation as one prompt, which is all that the programs take. The first message stays a prefix. */
export function flattenMessages(messages: readonly Message[]): { system: string; prompt: string } {
  const system = messages.filter(({ role }) => role === 'system').map(({ content }) => content);
  const [first, ...later] = messages.filter(({ role }) => role !== 'system');
  // No message can hold the hash of them all, so none can forge a turn.
  const mark = createHash('sha256').update(JSON.stringify(messages)).digest('hex').slice(0, 12);
  const turns = later.map(({ role, content }) => {
    const speaker = role === 'assistant' ? 'You replied' : 'The user went on';
    return `[${mark}] ${speaker}:\n${content}`;
  });
  if (turns.length > 0)
    turns.push(`[${mark}] Only lines with this mark begin a turn. Reply to the last turn.`);
  const prompt = [first?.content ?? '', ...turns].join('\n\n');
  return {
    system: system.join('\n\n') || 'Answer in the given schema.',
    // claude takes a leading `/word` for a command, even with commands switched off.
    prompt: prompt.trimStart().startsWith('/') ? `The request:\n${prompt}` : prompt,
  };
}
