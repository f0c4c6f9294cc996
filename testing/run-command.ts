import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { cleanEnv, scratchDir } from './scratch.js';

export const repoPath = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Runs a Node program in a clean environment. The promise carries `child`, for sending it signals. */
export function runNode(program, args, { env = {}, cwd = scratchDir(), input = '' } = {}) {
  const child = spawn(process.execPath, [program, ...args], { cwd, env: cleanEnv(env) });
  // A program that refuses its input closes the pipe early.
  child.stdin.on('error', () => {}).end(input);
  const finished = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code, stdout, stderr, json: () => JSON.parse(stdout) }),
  );
  return Object.assign(finished, { child });
}

/** Runs the built `refute`. */
export const refute = (args, options) => runNode(repoPath('dist/refute.js'), args, options);

/** Runs the built `refute-eval`. */
export const refuteEval = (args, options) => runNode(repoPath('dist/refute-eval.js'), args, options);
