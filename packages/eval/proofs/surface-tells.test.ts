import { describe, expect, it } from 'vitest';
import { mean, sum } from './arithmetic.js';
import { pairsOf, pointOf, readItems } from './items.js';

const claims = pairsOf(readItems('claims'));
const wordsOf = (item) => item.claim.toLowerCase().match(/[a-z]+/g);
const countOf = (pattern) => (item) => item.claim.match(pattern)?.length ?? 0;

/** How often the sound twin scores higher, with a tie as half: 0.5 when the score tells nothing. */
const soundWins = (pairs, score) =>
  mean(pairs.map(({ sound, flawed }) => (1 + Math.sign(score(sound, flawed) - score(flawed, sound))) / 2));

/** Within two standard errors of tossing a coin for each pair. */
const expectChance = (pairs, score) =>
  expect(Math.abs(soundWins(pairs, score) - 0.5)).toBeLessThanOrEqual(1 / Math.sqrt(pairs.length));

describe("a claim's label cannot be told from", () => {
  it('its length', () => expectChance(claims, (item) => item.claim.length));

  it.each([
    ['absolutes', /\b(always|never|every|all|any|only|must|exactly|certain)\b/gi],
    ['hedges', /\b(about|usually|often|may|might|can|some|generally|typically)\b/gi],
    ['negations', /\b(not|no|never|cannot|without|neither|nor)\b/gi],
  ])('its %s', (_, pattern) => {
    const total = (label) => sum(claims.map((pair) => countOf(pattern)(pair[label])));
    expect(Math.abs(total('sound') - total('flawed'))).toBeLessThanOrEqual(3);
  });

  it('the size of its figure', () => {
    const figure = (item, twin) => Number.parseFloat(pointOf(item, twin).replaceAll(',', ''));
    expectChance(
      claims.filter(({ sound, flawed }) => figure(sound, flawed) + figure(flawed, sound) > 0),
      figure,
    );
  });

  it('the words that go with each label in the other pairs', () => {
    const lean = new Map();
    for (const item of claims.flatMap(({ sound, flawed }) => [sound, flawed])) {
      for (const word of wordsOf(item))
        lean.set(word, (lean.get(word) ?? 0) + (item.label === 'sound' ? 1 : -1));
    }
    expectChance(claims, (item, twin) => {
      const uses = (claim, word) => wordsOf(claim).filter((other) => other === word).length;
      const ownLean = (word) => (uses(item, word) - uses(twin, word)) * (item.label === 'sound' ? 1 : -1);
      return sum(wordsOf(item).map((word) => Math.sign(lean.get(word) - ownLean(word))));
    });
  });
});

it.each(['diffs', 'findings'])('the label of %s cannot be told from their length', (name) => {
  expectChance(pairsOf(readItems(name)), (item) => JSON.stringify(item.diff ?? item.files).length);
});
