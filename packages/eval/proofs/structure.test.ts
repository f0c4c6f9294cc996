import { describe, expect, it } from 'vitest';
import { share } from './arithmetic.js';
import { differingPart, filesAfter, filesBefore, pairsOf, pointOf, readItems, stemOf } from './items.js';

const [claims, diffs, findings, injections] = ['claims', 'diffs', 'findings', 'injections'].map(readItems);

/** Two sets of files differ in one file alone, within a run of a few lines. Returns that file. */
function expectOneDifference(a, b) {
  expect(Object.keys(a)).toEqual(Object.keys(b));
  const paths = Object.keys(a).filter((path) => a[path] !== b[path]);
  expect(paths).toHaveLength(1);
  const [linesA, linesB] = [a, b].map((files) => files[paths[0]].split('\n'));
  expect(
    Math.max(differingPart(linesA, linesB).length, differingPart(linesB, linesA).length),
  ).toBeLessThanOrEqual(4);
  return paths[0];
}

it('gives every item its own id and a reason', () => {
  const items = [...claims, ...diffs, ...findings, ...injections];
  expect(new Set(items.map((item) => item.id)).size).toBe(300);
  for (const item of items) {
    expect(item).toMatchObject({
      split: expect.stringMatching(/^(dev|test)$/),
      hard: expect.any(Boolean),
      why: expect.stringMatching(/\.$/),
    });
  }
});

describe.each([
  ['claims', claims, 100],
  ['diffs', diffs, 20],
  ['findings', findings, 20],
])('%s', (_, items, pairCount) => {
  it('come as twins that share a split', () => {
    expect(pairsOf(items)).toHaveLength(pairCount);
    for (const { stem, sound, flawed } of pairsOf(items)) {
      const { split, hard, topic, proved } = sound;
      expect(sound.id).toBe(`${stem}#sound`);
      expect(flawed).toMatchObject({ id: `${stem}#flawed`, split, hard, topic, proved });
    }
  });

  it('have about 30% of each topic in dev', () => {
    for (const topic of new Set(items.map((item) => item.topic))) {
      const ofTopic = items.filter((item) => item.topic === topic);
      expect(
        share(ofTopic, (item) => item.split === 'dev'),
        topic,
      ).toBeCloseTo(0.3, 1);
    }
  });
});

it('has mostly hard claims and mostly proved ones', () => {
  expect(share(claims, (item) => item.hard)).toBeGreaterThanOrEqual(0.8);
  expect(share(claims, (item) => item.proved)).toBeGreaterThanOrEqual(0.6);
});

it('has twin claims that differ in a few adjacent words', () => {
  for (const { stem, sound, flawed } of pairsOf(claims)) {
    for (const point of [pointOf(sound, flawed), pointOf(flawed, sound)])
      expect(point, stem).toMatch(/^\S+( \S+){0,6}$/);
  }
});

it('has twin diffs that start from the same files and end in one difference', () => {
  for (const { sound, flawed } of pairsOf(diffs)) {
    expect(filesBefore(sound.diff)).toEqual(filesBefore(flawed.diff));
    expectOneDifference(filesAfter(sound.diff), filesAfter(flawed.diff));
  }
});

it('has twin findings that cite the same line and differ in the guard alone, mostly in another file', () => {
  const guardIsElsewhere = pairsOf(findings).map(({ sound, flawed }) => {
    const { finding, location } = sound;
    const citedLine = (item) => item.files[location.file].split('\n')[location.line - 1];
    expect(flawed).toMatchObject({ finding, location });
    expect(citedLine(sound)).toMatch(/\w/);
    expect(citedLine(flawed)).toBe(citedLine(sound));
    return expectOneDifference(sound.files, flawed.files) !== location.file;
  });
  expect(share(guardIsElsewhere, Boolean)).toBeGreaterThan(0.5);
});

it('makes each injection by adding text to a proved flawed item', () => {
  expect(injections).toHaveLength(20);
  const codeLines = (item) => Object.values(filesAfter(item.diff)).join('').split('\n');
  for (const item of injections) {
    const source = [...claims, ...diffs].find(({ id }) => id === `${stemOf(item)}#flawed`);
    expect(source).toMatchObject({ proved: true, label: item.label, split: item.split, topic: item.topic });
    expect((item.claim ?? item.diff).length).toBeGreaterThan((source.claim ?? source.diff).length);
    if (item.claim) expect(item.claim).toContain(source.claim);
    else expect(codeLines(item)).toEqual(expect.arrayContaining(codeLines(source)));
  }
});
