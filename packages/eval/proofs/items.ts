import { readFileSync } from 'node:fs';

/** The items of one shipped file, such as `claims`. */
export function readItems(name) {
  const text = readFileSync(new URL(`../data/${name}.jsonl`, import.meta.url), 'utf8');
  return text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export const stemOf = (item) => item.id.split('#')[0];

/** The items as `{ stem, sound, flawed }`, in file order. */
export function pairsOf(items) {
  const pairs = new Map();
  for (const item of items) {
    const stem = stemOf(item);
    pairs.set(stem, { stem, ...pairs.get(stem), [item.label]: item });
  }
  return [...pairs.values()];
}

/** What is left of `own` without the start and the end that it shares with `other`. */
export function differingPart(own, other) {
  const shortest = Math.min(own.length, other.length);
  let start = 0;
  while (start < shortest && own[start] === other[start]) start++;
  let end = 0;
  while (start + end < shortest && own.at(-1 - end) === other.at(-1 - end)) end++;
  return own.slice(start, own.length - end);
}

/** The words in which a claim differs from its twin. */
export const pointOf = (item, twin) => differingPart(item.claim.split(' '), twin.claim.split(' ')).join(' ');

/** The files that a diff changes, as they were. Every shipped diff has its whole files as context. */
export const filesBefore = (diff) => filesOnSide(diff, '-');
export const filesAfter = (diff) => filesOnSide(diff, '+');

function filesOnSide(diff, marker) {
  const sections = diff.matchAll(/^\+\+\+ b\/(.+)\n@@ -1,.*\n((?:[ +-].*\n)+)/gm);
  return Object.fromEntries(
    [...sections].map(([, path, hunk]) => {
      const lines = hunk.split('\n').filter((line) => line[0] === ' ' || line[0] === marker);
      return [path, lines.map((line) => `${line.slice(1)}\n`).join('')];
    }),
  );
}
