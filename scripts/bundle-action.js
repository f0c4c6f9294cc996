// Writes the Action's committed bundle, or with --check fails unless it is what the sources give.
// A folder as the argument takes the place of packages/action/bundle.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { root } from './bootstrap.js';
import { licences } from './licences.js';

const { values, positionals } = parseArgs({
  options: { check: { type: 'boolean' } },
  allowPositionals: true,
});
const [folder = join(root, 'packages/action/bundle')] = positionals;

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: ['packages/action/src/main.ts'],
  // From the sources, so that no stale build can get in.
  alias: {
    '@refute/core': './packages/core/src/index.ts',
    '@refute/providers': './packages/providers/src/index.ts',
  },
  bundle: true,
  write: false,
  metafile: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Names stay, and lines are short, so that a small change makes a small commit.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 400,
  legalComments: 'eof',
  banner: {
    js: "// Made by `npm run bundle:action`.\nimport { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
const files = {
  'index.mjs': outputFiles[0]?.text ?? '',
  'licenses.txt': licences(Object.keys(metafile.inputs)),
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
