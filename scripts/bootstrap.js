// What ./refute and ./refute-eval do first. Asking turbo on every run would take longer than the command.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureInstalled, root, runStep } from './tools.js';

export const STAMP = '.build-stamp';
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
 * @returns {string[]} a line for each source file at or below `path`, which changes when the file does
 */
function describeFiles(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`];
  return readdirSync(path)
    .filter((name) => !GENERATED_OR_TEST.test(name))
    .flatMap((name) => describeFiles(join(path, name)));
}

/** Bundles the commands, unless the stamp in dist/ says that no source has changed. @returns {void} */
export function ensureBuilt() {
  const files = INPUTS.flatMap((input) => describeFiles(join(root, input)));
  const fingerprint = createHash('sha256').update(files.join('\n')).digest('hex');
  const stamp = join(root, 'dist', STAMP);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === fingerprint) return;

  ensureInstalled();
  runStep('build', ['node', 'scripts/bundle.js']);
  writeFileSync(stamp, fingerprint);
}
