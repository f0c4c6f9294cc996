import { expect, it } from 'vitest';
import { scratchDir } from '#testing/scratch.js';
import { pairsOf, readItems } from '../items.js';
import { loadModule } from '../load-module.js';

/**
 * Tries to reproduce each finding through its repository's entry point. A reproduction returns whether the
 * fault showed: it must where the finding is sound, and must not where a guard makes the finding false.
 */
export function proveFindings(topic, reproductions) {
  const pairs = pairsOf(readItems('findings').filter((item) => item.topic === topic));

  it('has a reproduction for every pair', () => {
    expect(Object.keys(reproductions).sort()).toEqual(pairs.map(({ stem }) => stem).sort());
  });

  for (const { stem, sound, flawed } of pairs) {
    const reproduce = (item) => reproductions[stem](loadModule(scratchDir(item.files), 'src/index.js'));
    it(stem, async () => {
      expect(await reproduce(sound), sound.id).toBe(true);
      expect(await reproduce(flawed), flawed.id).toBe(false);
    });
  }
}
