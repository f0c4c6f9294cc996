import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundleAction, freshAction } from '#testing/github/runner.js';
import { repoPath } from '#testing/run-command.js';
import { scratchDir } from '#testing/scratch.js';

const bundle = join(freshAction(), 'bundle');

test('the check passes on a current bundle, and fails on any other', async () => {
  const copy = scratchDir();
  cpSync(bundle, copy, { recursive: true });
  await bundleAction('--check', copy);
  appendFileSync(join(copy, 'index.mjs'), ';');
  await expect(bundleAction('--check', copy)).rejects.toThrow('index.mjs is out of date');
});

test('the bundle does not depend on where it was made, and credits what it holds', () => {
  const code = readFileSync(join(bundle, 'index.mjs'), 'utf8');
  expect(code.includes(repoPath(''))).toBe(false);
  // On Windows, pnpm shortens a folder's name that is longer than this.
  expect(code.match(/\.pnpm\/[^/]{61,}|\.\.\/node_modules/g)).toBeNull();
  expect(readFileSync(join(bundle, 'third-party.txt'), 'utf8')).toMatch(
    /^== @actions\/core .*\n\n.*MIT.*^== zod /ms,
  );
});
