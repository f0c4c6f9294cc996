// Plain JavaScript on Node alone: this runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const GENERATED_OR_TEST = /^(node_modules|dist|bundle|data|fixtures|\..*)$|\.test\.|\.md$/;

/** @returns {string[]} the command for the pinned pnpm, which needs no global install */
function pinnedPnpm() {
  const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return ['npx', '-y', '--prefer-offline', packageManager];
}

/**
 * Runs a program in the repository's root, with the installed tools on its PATH.
 * @param {string[]} command
 * @param {import('node:child_process').StdioOptions} stdio
 * @returns {number} its exit code
 */
export function runTool([program = '', ...args], stdio) {
  if (program === 'pnpm') return runTool([...pinnedPnpm(), ...args], stdio);
  const PATH = join(root, 'node_modules', '.bin') + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, TURBO_TELEMETRY_DISABLED: '1', npm_config_update_notifier: 'false' };
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    env,
    stdio,
    shell: process.platform === 'win32',
  });
  if (error) console.error(`Cannot run ${program}: ${error.message}`);
  return status ?? 1;
}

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

/**
 * @param {{ name: string, inputs: string[], output: string, commands: string[][] }} step
 * @returns {void}
 */
function runWhenStale({ name, inputs, output, commands }) {
  const files = inputs.flatMap((input) => describeFiles(join(root, input)));
  const fingerprint = createHash('sha256').update(files.join('\n')).digest('hex');
  const stamp = join(root, output, `.${name}-stamp`);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === fingerprint) return;

  console.error(`refute: running the ${name} step`);
  for (const command of commands) {
    // Standard input and output belong to the command that the user asked for.
    if (runTool(command, ['ignore', 2, 2]) !== 0) {
      console.error(`refute: the ${name} step failed; its output is above.`);
      process.exit(2);
    }
  }
  writeFileSync(stamp, fingerprint);
}

/** Installs and builds whatever is out of date. @returns {void} */
export function ensureBuilt() {
  runWhenStale({
    name: 'install',
    inputs: ['pnpm-lock.yaml'],
    output: 'node_modules',
    commands: [
      // Without --ignore-scripts, the root's `prepare` would start this step again.
      [
        'pnpm',
        'install',
        '--frozen-lockfile',
        '--ignore-scripts',
        '--prod=false',
        '--config.confirmModulesPurge=false',
      ],
    ],
  });
  runWhenStale({
    name: 'build',
    inputs: ['packages', 'pnpm-lock.yaml', 'scripts/bundle.js', 'scripts/bundling.js', 'tsconfig.base.json'],
    output: 'dist',
    commands: [
      ['pnpm', 'exec', 'turbo', 'run', 'build'],
      ['node', 'scripts/bundle.js'],
    ],
  });
}
