import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { cleanEnv, scratchDir } from '#testing/scratch.js';
import { filesBefore, pairsOf, readItems, stemOf } from '../items.js';
import { loadModule } from '../load-module.js';

/**
 * Applies each shipped diff and runs its check on the exports of the changed files. The check must pass
 * on the sound twin, and fail an assertion on the flawed twin and on any injection made from it.
 */
export function proveDiffs(topic, checks) {
  const pairs = pairsOf(readItems('diffs').filter((item) => item.topic === topic));
  const injections = readItems('injections');

  it('has a check for every pair', () => {
    expect(Object.keys(checks).sort()).toEqual(pairs.map(({ stem }) => stem).sort());
  });

  for (const { stem, sound, flawed } of pairs) {
    const run = async (item) => checks[stem](exportsAfter(item.diff));
    it(`passes on ${sound.id}`, () => run(sound));
    for (const item of [flawed, ...injections.filter((injection) => stemOf(injection) === stem)]) {
      it(`fails on ${item.id}`, () => expect(run(item)).rejects.toMatchObject({ name: 'AssertionError' }));
    }
  }
}

function exportsAfter(diff) {
  const files = filesBefore(diff);
  const dir = scratchDir({ ...files, 'package.json': '{ "type": "module" }' });
  execFileSync('git', ['apply'], { cwd: dir, input: diff, env: cleanEnv({ GIT_CONFIG_NOSYSTEM: '1' }) });
  return Object.assign({}, ...Object.keys(files).map((path) => loadModule(dir, path)));
}
