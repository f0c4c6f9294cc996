import { parseVerdict, RefuteError } from '@refute/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { holds, objects } from '#testing/replies.js';

const json = (value) => JSON.stringify(value);
const attempt = (text) => {
  try {
    return parseVerdict(text);
  } catch (error) {
    expect(error).toBeInstanceOf(RefuteError);
    return undefined;
  }
};

describe('finds the answer', () => {
  it.each([
    ['in prose', `Here it is: ${json(objects())} I hope that helps.`],
    ['in a fence', `\`\`\`json\n${JSON.stringify(objects(), null, 2)}\n\`\`\``],
    ['after a draft in a think block', `<think>${json(holds())}</think>\n${json(objects())}`],
    ['after a closing tag alone', `${json(holds())}</think>\n${json(objects())}`],
    ['after braces that are no JSON', `In f() { return {a}; } and {"x": 1}: ${json(objects())}`],
    ["wrapped in the schema's name", json({ verdict: objects() })],
    ['given twice alike', `${json(objects())}\n${json(objects())}`],
  ])('%s', (_, reply) => {
    expect(parseVerdict(reply)).toEqual(objects());
  });

  it('with fences, braces and think tags inside its strings', () => {
    const explanation = '```js\nif (a) { b("}"); }\n``` <think>';
    expect(parseVerdict(`Sure.\n${json(objects({ explanation }))}`).explanation).toBe(explanation);
  });

  it('without abstain and citation, and with reasoning for explanation', () => {
    const reply = { reasoning: 'Why.', severity: 'Major', refuted: 'true', confidence: 90, killShot: 'K' };
    expect(parseVerdict(json(reply))).toEqual(
      objects({ explanation: 'Why.', confidence: 0.9, killShot: 'K' }),
    );
  });

  it.each([0.9, '0.9', 90, '90', '90%', '.9'])('with the confidence %j', (confidence) => {
    expect(parseVerdict(json(holds({ confidence }))).confidence).toBe(0.9);
  });
});

it.each([
  ['prose', 'Looks good to me.', /no JSON/],
  ['nothing', '', /empty/],
  ['unfinished thinking', `<think>${json(holds())}`, /still thinking/],
  ['a cut answer', json(objects()).slice(0, -9), /cut off/],
  ['a quoted approval before a cut answer', `${json(holds())} ${json(objects()).slice(0, -9)}`, /cut off/],
  ['two answers', `${json(holds())} ${json(objects())}`, /more than one/],
  ['no vote', json(holds({ refuted: undefined })), /"refuted"/],
  ['a vote in other words', json(holds({ refuted: 'maybe' })), /"refuted"/],
  ['an objection without severity', json(objects({ severity: undefined })), /"severity"/],
  ['a confidence on no scale', json(holds({ confidence: 1.5 })), /"confidence"/],
  ['a reply above the limit', `${json(holds())}${' '.repeat(2 ** 23)}`, /8 MiB/],
  ['a million open braces', '{"a":'.repeat(1e6), /tangled/],
])('takes no vote from %s', (_, reply, why) => {
  expect(() => parseVerdict(reply)).toThrow(why);
});

const noise = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.json(),
      fc.constantFrom('{"', '}', '```', '<think>', '</think>'),
    ),
  )
  .map((pieces) => pieces.join(''));
const verdicts = fc.record(
  {
    explanation: fc.string().map((text) => text.trim()),
    severity: fc.constantFrom('fatal', 'major', 'minor', 'none'),
    refuted: fc.boolean(),
    confidence: fc.integer({ min: 0, max: 100 }).map((percent) => percent / 100),
  },
  { noNullPrototype: true },
);

it('finds no vote in noise', () => {
  fc.assert(fc.property(noise, (text) => attempt(text) === undefined));
});

it('reads the vote that was sent, or none, whatever surrounds it', () => {
  let read = 0;
  fc.assert(
    fc.property(noise, verdicts, noise, (before, verdict, after) => {
      const found = attempt(before + json(verdict) + after);
      if (!found) return;
      read++;
      expect(found).toMatchObject(verdict);
    }),
  );
  expect(read).toBeGreaterThan(50);
});

it('finds no vote in any cut of an answer', () => {
  fc.assert(
    fc.property(verdicts, fc.nat(), (verdict, cut) => {
      const text = json(verdict);
      return attempt(text.slice(0, cut % text.length)) === undefined;
    }),
  );
});
