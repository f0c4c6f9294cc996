// What ./refute and ./refute-eval do first. Asking turbo on every run would take longer than the command.
import { createRequire } from 'node:module';

// An import of node:fs would load its streams and promises too.
/** @type {typeof import('node:fs')} */
const { existsSync, readdirSync, readFileSync, statSync, writeFileSync } = createRequire(import.meta.url)(
  'node:fs',
);
/** @type {typeof import('node:url')} */
const { fileURLToPath } = createRequire(import.meta.url)('node:url');

export const STAMP = '.build-stamp';
const ROOT = fileURLToPath(new URL('..', import.meta.url));
const INPUTS = [
  'packages',
  'pnpm-lock.yaml',
  'scripts/bundle.js',
  'scripts/bundling.js',
  'tsconfig.base.json',
];
const GENERATED_OR_TEST = /^(node_modules|dist|bundle|data|fixtures|\..*)$|\.test\.|\.md$/;

/**
 * @param {string} path
 * @returns {string} a line for each source file at or below `path`, which changes when the file does
 */
function describeFiles(path) {
  const stats = statSync(ROOT + path);
  if (!stats.isDirectory()) return `${path} ${stats.size} ${stats.mtimeMs}\n`;
  return readdirSync(ROOT + path)
    .filter((name) => !GENERATED_OR_TEST.test(name))
    .map((name) => describeFiles(`${path}/${name}`))
    .join('');
}

/** Bundles the commands, unless the stamp in dist/ says that no source has changed. @returns {Promise<void>} */
export async function ensureBuilt() {
  const files = INPUTS.map(describeFiles).join('');
  const stamp = `${ROOT}dist/${STAMP}`;
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === files) return;

  const { ensureInstalled, runStep } = await import('./tools.js');
  ensureInstalled();
  runStep('build', ['node', 'scripts/bundle.js']);
  writeFileSync(stamp, files);
}
