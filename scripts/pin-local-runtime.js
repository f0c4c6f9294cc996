// Pins the runtime that --local installs on first use: node scripts/pin-local-runtime.js VERSION
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const version = process.argv[2];
if (!version) throw new Error('Name a version of node-llama-cpp.');

const cwd = mkdtempSync(join(tmpdir(), 'refute-pin-'));
execFileSync(
  'npm',
  ['install', '--prefix=.', '--package-lock-only', '--loglevel=error', `node-llama-cpp@${version}`],
  { cwd },
);
const { packages } = JSON.parse(readFileSync(join(cwd, 'package-lock.json'), 'utf8'));
rmSync(cwd, { recursive: true });

// npm leaves out, without a word, an optional package that it cannot find.
const builds = Object.keys(packages['node_modules/node-llama-cpp'].optionalDependencies);
const missing = builds.filter((build) => !packages[`node_modules/${build}`]);
if (missing.length > 0) throw new Error(`The registry has no ${version} of ${missing.join(', ')}.`);

const pins = Object.entries(packages)
  .filter(([path, { optional }]) => path && (!optional || path.includes('@node-llama-cpp/')))
  .map(([path, { version, integrity, dependencies }]) => [path, { version, integrity, dependencies }]);
const lock = new URL('../packages/providers/src/models/local/runtime-lock.json', import.meta.url);
writeFileSync(lock, `${JSON.stringify(Object.fromEntries(pins), null, 2)}\n`);
