import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { refute, repoPath } from '#testing/run-command.js';

const FOLDER = 'packages/cli/fixtures/reports';
/** What a reader must still be told of each. */
const SAYS = {
  'adversarialize.json': [/accepted/i, /rejected/i],
  'panel.json': [
    /^REFUTED/,
    /Kill shot: An empty list/,
    /Overruled \(security\)/,
    /lockfile .*package-lock\.json/,
  ],
  'review.json': [
    /^REFUTED: 3 still open, 2 proved; 1 dismissed/,
    /expected 900, got 1000/,
    /being replaced/,
  ],
  'spar.json': [/F1 pruned/, /F2 modified/, /GENUINE/],
  'verify.json': [
    /CONFIRMED-CROSS-MODEL/,
    /Refuted by Refuter/,
    /confirmed=1, refuted=1, unresolved=1, leads-verified=1/,
  ],
};

it.each(readdirSync(repoPath(FOLDER)))('opens the stored %s, whole', async (name) => {
  const file = repoPath(`${FOLDER}/${name}`);
  expect((await refute(['show', file, '--json'])).json()).toMatchObject(
    JSON.parse(readFileSync(file, 'utf8')),
  );
  const { stdout } = await refute(['show', file]);
  for (const words of SAYS[name]) expect(stdout).toMatch(words);
});
