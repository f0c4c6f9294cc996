import { expect, it } from 'vitest';
import { pairsOf, pointOf, readItems } from '../items.js';

const NUMBER_WORDS = { four: 4, five: 5, six: 6 };

/**
 * Runs each proof on both twins. A proof never sees the label: it reads what the shipped claim states,
 * computes the fact, and returns whether they agree.
 */
export function proveClaims(topic, proofs) {
  const pairs = pairsOf(readItems('claims').filter((item) => item.topic === topic && item.proved));

  it('has a proof for exactly the claims marked as proved', () => {
    expect(Object.keys(proofs).sort()).toEqual(pairs.map(({ stem }) => stem).sort());
  });

  for (const { stem, sound, flawed } of pairs) {
    it(stem, async () => {
      expect(await proofs[stem](statement(sound, flawed)), sound.claim).toBe(true);
      expect(await proofs[stem](statement(flawed, sound)), flawed.claim).toBe(false);
    });
  }
}

function statement(item, twin) {
  const point = pointOf(item, twin);
  return {
    /** The words in which this claim differs from its twin. */
    point,
    /** The claim's code spans. */
    code: [...item.claim.matchAll(/`([^`]+)`/g)].map((match) => match[1]),
    /** The number or fraction in the point. */
    get stated() {
      const [, digits, divisor = 1] = point.replaceAll(',', '').match(/(\d+(?:\.\d+)?)(?:\/(\d+))?/) ?? [];
      const value = NUMBER_WORDS[point] ?? digits / divisor;
      expect(value, `a number in "${point}"`).not.toBeNaN();
      return value;
    },
    /** The value under the one phrase that the point contains. */
    pick(byPhrase) {
      const phrases = Object.keys(byPhrase).filter((phrase) => point.includes(phrase));
      expect(phrases, `phrases in "${point}"`).toHaveLength(1);
      return byPhrase[phrases[0]];
    },
  };
}
