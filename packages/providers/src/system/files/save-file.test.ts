import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { repoPath } from '#testing/run-command.js';
import { cleanEnv, scratchDir } from '#testing/scratch.js';
import { isSameFile, saveFile } from '../../index.js';

it('keeps the earlier report when the new one does not fit', () => {
  const cwd = scratchDir({ 'report.json': 'earlier' });
  const stored = repoPath('packages/cli/fixtures/reports/adversarialize.json');
  const show = [process.execPath, repoPath('dist/refute.js'), 'show', stored, '-o', 'report.json'];
  const run = spawnSync('sh', ['-c', 'ulimit -f 1; exec "$@"', 'sh', ...show], { cwd, env: cleanEnv() });
  expect([run.status, String(run.stderr)]).toEqual([2, expect.stringContaining('Cannot write report.json')]);
  expect(readdirSync(cwd)).toEqual(['report.json']);
  expect(readFileSync(join(cwd, 'report.json'), 'utf8')).toBe('earlier');
});

it('writes through a link, and keeps the mode', () => {
  const dir = scratchDir({ real: 'earlier', other: 'earlier' });
  const [real, link, other] = ['real', 'link', 'other'].map((name) => join(dir, name));
  chmodSync(real, 0o600);
  symlinkSync('real', link);
  saveFile(link, 'new');
  expect([readFileSync(real, 'utf8'), statSync(real).mode & 0o777]).toEqual(['new', 0o600]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect([link, other, `${real}/x`].map((path) => isSameFile(real, path))).toEqual([true, false, false]);
});
