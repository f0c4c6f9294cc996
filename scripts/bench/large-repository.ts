import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SCRATCH } from './measure.js';

const FOLDERS = 600;
const FILES_EACH = 50;

export function gitIn(cwd: string, ...args: string[]): void {
  const settings = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];
  const env = { PATH: process.env.PATH, HOME: SCRATCH };
  execFileSync('git', [...settings, ...args], { cwd, env, stdio: 'ignore' });
}

/** 30,000 committed files of a kilobyte, packed as in a clone. Each line of `7/3.js` is `// 7 3`. */
export function largeRepository(name: string): string {
  const cwd = join(SCRATCH, name);
  for (let folder = 0; folder < FOLDERS; folder++) {
    mkdirSync(join(cwd, String(folder)), { recursive: true });
    for (let file = 0; file < FILES_EACH; file++) {
      writeFileSync(join(cwd, `${folder}/${file}.js`), `// ${folder} ${file}\n`.repeat(100));
    }
  }
  gitIn(cwd, 'init', '-b', 'main');
  gitIn(cwd, 'add', '-A');
  gitIn(cwd, 'commit', '-qm', 'start');
  gitIn(cwd, 'repack', '-adq');
  return cwd;
}
