// Neither tsc nor turbo's cache removes what a deleted source file once gave.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './tools.js';

for (const name of readdirSync(join(root, 'packages'))) {
  rmSync(join(root, 'packages', name, 'dist'), { recursive: true, force: true });
}
