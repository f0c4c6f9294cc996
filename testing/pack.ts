import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { repoPath } from './run-command.js';
import { scratchDir } from './scratch.js';

/** Packs every package, which is built by now, and gives each tarball's path by the package's folder name. */
export function packTarballs() {
  const dir = scratchDir();
  const pack = ['pnpm', '--filter', '@refute/*', 'pack', '--pack-destination', dir];
  execFileSync(process.execPath, ['scripts/run.js', ...pack], {
    cwd: repoPath('.'),
    stdio: 'pipe',
  });
  return Object.fromEntries(readdirSync(dir).map((file) => [file.split('-')[1], join(dir, file)]));
}
