// Writes the Action's committed bundle, or with --check fails unless it is what the sources give.
// A folder as the argument takes the place of packages/action/bundle.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { root } from './bootstrap.js';
import { FOR_NODE, thirdPartyNotices } from './bundling.js';

const { values, positionals } = parseArgs({
  options: { check: { type: 'boolean' } },
  allowPositionals: true,
});
const [folder = join(root, 'packages/action/bundle')] = positionals;

const { outputFiles, metafile } = await build({
  ...FOR_NODE,
  entryPoints: ['packages/action/src/main.ts'],
  // From the sources, so that no stale build can get in.
  alias: {
    '@refute/core': './packages/core/src/index.ts',
    '@refute/providers': './packages/providers/src/index.ts',
  },
  write: false,
});
const files = {
  'index.mjs': outputFiles[0]?.text ?? '',
  'third-party.txt': thirdPartyNotices(metafile),
};

for (const [name, text] of Object.entries(files)) {
  const path = join(folder, name);
  if (!values.check) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`${path} is out of date. Run "npm run bundle:action" and commit the result.`);
    process.exitCode = 1;
  }
}
