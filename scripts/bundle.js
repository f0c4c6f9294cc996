// Bundles the commands from source into dist/, which needs no node_modules and starts faster than the packages do.
// With --watch, does so again whenever a source changes.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, context } from 'esbuild';
import { STAMP } from './bootstrap.js';
import { FOR_NODE, thirdPartyNotices } from './bundling.js';
import { root } from './tools.js';

const DIST = join(root, 'dist');
const isWatching = process.argv.includes('--watch');

/**
 * Makes dist/ hold this bundle and nothing else. Unchanged files stay, since a command may be running from them.
 * @param {import('esbuild').BuildResult} result
 * @returns {void}
 */
function writeBundle({ outputFiles = [], metafile, errors }) {
  if (errors.length > 0 || !metafile) return;
  const files = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
  files.set('third-party.txt', thirdPartyNotices(metafile));
  mkdirSync(DIST, { recursive: true });
  for (const [name, text] of files) {
    const path = join(DIST, name);
    if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
    writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o777 : 0o666 });
  }
  const strays = readdirSync(DIST).filter((name) => !files.has(name) && name !== STAMP);
  for (const name of strays) rmSync(join(DIST, name), { recursive: true });
}

/**
 * Commander loads node:child_process at every start, for a feature that refute does not use.
 * @type {import('esbuild').Plugin}
 */
const lateChildProcess = {
  name: 'late-child-process',
  setup(bundler) {
    const namespace = 'late';
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /[\\/]commander[\\/]/.test(importer) ? { path, namespace } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace }, () => ({
      contents: "exports.spawn = (...args) => require('child_process').spawn(...args);",
    }));
  },
};

/** @type {import('esbuild').BuildOptions} */
const options = {
  ...FOR_NODE,
  entryPoints: { refute: 'packages/cli/src/bin.ts', 'refute-eval': 'packages/eval/src/bin.ts' },
  outdir: DIST,
  tsconfig: 'tsconfig.json',
  // Keeps lazy imports lazy: Ink and undici load only on the paths that use them.
  splitting: true,
  external: ['react-devtools-core'],
  define: { 'process.env.NODE_ENV': '"production"' },
  write: false,
  plugins: [lateChildProcess, { name: 'write-bundle', setup: (bundler) => bundler.onEnd(writeBundle) }],
};

if (isWatching) await (await context({ ...options, logLevel: 'info' })).watch();
else await build(options);
