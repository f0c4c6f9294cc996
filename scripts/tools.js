// Plain JavaScript on Node alone: this runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const TOOL_SETTINGS = {
  TURBO_TELEMETRY_DISABLED: '1',
  npm_config_update_notifier: 'false',
  // npm hands its own flags down to `prepare`, and under these npx cannot fetch pnpm.
  npm_config_global: 'false',
  npm_config_location: 'user',
  npm_config_dry_run: 'false',
};

/** @type {(path: string) => string} */
const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : '');

/**
 * Runs a program in the repository's root, with the installed tools on its PATH.
 * @param {string[]} command
 * @param {import('node:child_process').StdioOptions} stdio
 * @returns {number} its exit code
 */
export function runTool([program = '', ...args], stdio) {
  // The pinned pnpm needs no global install, and turbo must find that one.
  if (program === 'turbo') return runTool(['pnpm', 'exec', 'turbo', ...args], stdio);
  if (program === 'pnpm') {
    const { packageManager } = JSON.parse(read('package.json'));
    return runTool(['npx', '-y', '--prefer-offline', packageManager, ...args], stdio);
  }
  const PATH = join(root, 'node_modules', '.bin') + delimiter + process.env.PATH;
  const env = { ...process.env, ...TOOL_SETTINGS, PATH };
  const shell = process.platform === 'win32';
  const { status, error } = spawnSync(program, args, { cwd: root, env, stdio, shell });
  if (error) console.error(`Cannot run ${program}: ${error.message}`);
  return status ?? 1;
}

/**
 * Runs a step of the set-up, and exits if it fails.
 * @param {string} name
 * @param {string[]} command
 * @returns {void}
 */
export function runStep(name, command) {
  console.error(`refute: running the ${name} step`);
  // Standard input and output belong to the command that the user asked for.
  if (runTool(command, ['ignore', 2, 2]) === 0) return;
  console.error(`refute: the ${name} step failed; its output is above.`);
  process.exit(2);
}

/** Installs the dependencies, unless pnpm's record of what it installed is the lockfile. @returns {void} */
export function ensureInstalled() {
  if (read('node_modules/.pnpm/lock.yaml') === read('pnpm-lock.yaml')) return;
  // Without --ignore-scripts, the root's `prepare` would start this step again.
  const flags = [
    '--frozen-lockfile',
    '--ignore-scripts',
    '--prod=false',
    '--config.confirmModulesPurge=false',
  ];
  runStep('install', ['pnpm', 'install', ...flags]);
}
