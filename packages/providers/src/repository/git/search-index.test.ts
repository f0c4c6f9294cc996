import { openCommit } from '@refute/providers';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cleanEnv, gitRepo } from '#testing/scratch.js';

it('finds a text in every file that holds it, whatever their sizes', async () => {
  const letters = fc.constantFrom(...'abcdefgh(.é€😀');
  const texts = [1, 3, 4, 5, 40, 300, 5000, 70_000].flatMap((length) =>
    fc.sample(fc.array(letters, { minLength: length, maxLength: length }), { numRuns: 3, seed: length }),
  );
  const files = Object.fromEntries(texts.map((text, at) => [`${at % 2}/${at}.txt`, text.join('')]));
  const workspace = await openCommit('HEAD', { cwd: gitRepo(files).dir, env: cleanEnv(), masked: false });
  const cut = fc.tuple(fc.constantFrom(...texts), fc.nat(), fc.integer({ min: 1, max: 12 }));
  await fc.assert(
    fc.asyncProperty(cut, fc.constantFrom('', '1'), async ([text, start, length], scope) => {
      const query = text
        .slice(start % text.length)
        .slice(0, length)
        .join('');
      const holders = Object.keys(files).filter(
        (path) => path.startsWith(scope) && files[path].includes(query),
      );
      expect((await workspace.search(query, scope)).map(({ file }) => file)).toEqual(holders.sort());
    }),
    { numRuns: 60, seed: 1 },
  );
});
