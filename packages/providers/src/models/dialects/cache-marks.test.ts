import { expect, test } from 'vitest';
import { request, SCHEMA, sharing } from '#testing/model-calls.js';
import { assumedCapabilities } from '../http/capabilities.js';
import { anthropicMessages, chatCompletions } from './index.js';

const DIALECTS = {
  Anthropic: anthropicMessages,
  OpenRouter: chatCompletions({ cacheMark: { cache_control: { type: 'ephemeral' } } }),
};
const schema = { ...SCHEMA, schema: { ...SCHEMA.schema, properties: { lookups: { type: 'array' } } } };

/** A strict prefix cache: it finds only what an earlier call marked, part for part, and only at a mark of this call. */
function prefixCache(dialect) {
  const stored = new Set();
  return (asked) => {
    const { messages } = dialect.body(asked, assumedCapabilities('max_tokens'), false);
    const parts = messages
      .filter(({ role }) => role !== 'system')
      .flatMap(({ content }) => (Array.isArray(content) ? content : [{ text: content }]));
    const texts = parts.map(({ text }) => text);
    const marked = parts.flatMap((part, index) => (part.cache_control ? [texts.slice(0, index + 1)] : []));
    const read = marked.findLast((prefix) => stored.has(JSON.stringify(prefix))) ?? [];
    for (const prefix of marked) stored.add(JSON.stringify(prefix));
    return { marks: marked.length, read: read.join('') };
  };
}

const textOf = ({ messages }) =>
  messages
    .slice(1)
    .map(({ content }) => content)
    .join('');

test.each(
  Object.keys(DIALECTS).flatMap((name) => [
    [name, 'a shared prefix', sharing('a', { schema })],
    [name, 'none', request('A long target. '.repeat(400), { schema })],
  ]),
)('%s: each turn of a conversation with %s reads all of the turn before it', (name, _, opening) => {
  const send = prefixCache(DIALECTS[name]);
  let previous = opening;
  send(opening);
  for (let turn = 1; turn <= 12; turn++) {
    const more = [
      { role: 'assistant', content: `Read ${turn}.` },
      { role: 'user', content: `File ${turn}.` },
    ];
    const asked = { ...previous, messages: [...previous.messages, ...more] };
    const { marks, read } = send(asked);
    expect(read).toBe(textOf(previous));
    expect(marks).toBeLessThanOrEqual(4);
    previous = asked;
  }
});

test.each(Object.keys(DIALECTS))(
  '%s: another lens reads the shared prefix, and a lone call writes nothing',
  (name) => {
    const send = prefixCache(DIALECTS[name]);
    send(sharing('a', { schema }));
    expect(send(sharing('b', { schema })).read).toHaveLength(sharing('b').sharedChars);
    expect(send(request('A long target. '.repeat(400))).marks).toBe(0);
  },
);
