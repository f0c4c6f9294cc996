import { LIMITS, oneLine, RefuteError } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import { type ProcessResult, runProcess } from '../../system/process/run-process.js';

export interface GitOptions {
  cwd: string;
  input?: string | Uint8Array;
  /** The caller's environment. By default, this process's. */
  baseEnv?: Environment;
  /** Added to `baseEnv`. */
  env?: Environment;
  signal?: AbortSignal;
}

/** Set by git for its hooks. They would point every command at the repository whose hook runs refute. */
const GIT_STATE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|\w+_PATHSPECS)$/;
const NO_PROGRAMS = ['core.fsmonitor=', 'core.hooksPath=/dev/null', 'log.showSignature=false'];
const SHOWS_DIFFS = new Set(['diff', 'diff-index', 'diff-files', 'diff-tree', 'show', 'log']);
const NEVER_FILTERS = new Set([
  ...['rev-parse', 'merge-base', 'symbolic-ref', 'rev-list', 'config'],
  ...['check-attr', 'grep', 'cat-file', 'ls-tree'],
]);

/** An environment in which git finds its repository from the current folder. */
export const withoutGitState = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !GIT_STATE.test(name)));

/** Keeps git from writing shared index files into the repository. */
export const WHOLE_INDEX = ['-c', 'core.splitIndex=false'];

/** Git's standard output. A failure rejects with code `input` and git's own words. */
export async function runGit(args: readonly string[], options: GitOptions): Promise<string> {
  return (await runGitBytes(args, options)).toString();
}

/** For output that must stay byte for byte, such as a patch. */
export async function runGitBytes(args: readonly string[], options: GitOptions): Promise<Buffer> {
  const result = await tryGit(args, options);
  if (result.code !== 0) throw gitFailure(args, result);
  return result.stdout;
}

/** For commands whose exit code is an answer. No program that the repository configures is run. */
export async function tryGit(args: readonly string[], options: GitOptions): Promise<ProcessResult> {
  const at = subcommandIndex(args);
  const subcommand = args[at] ?? '';
  const filters = NEVER_FILTERS.has(subcommand) ? [] : await repositoryFilters(options);
  const line = [
    ...NO_PROGRAMS.flatMap((setting) => ['-c', setting]),
    // Unlike `-c`, this takes a filter whose name holds `=`.
    ...filters.map((key) => `--config-env=${key}=REFUTE_EMPTY`),
    ...args.slice(0, at + 1),
    ...(SHOWS_DIFFS.has(subcommand) ? ['--no-ext-diff', '--no-textconv'] : []),
    ...args.slice(at + 1),
  ];
  const quiet = { LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', REFUTE_EMPTY: '' };
  return runProcess('git', line, {
    ...options,
    env: { ...withoutGitState(options.baseEnv ?? process.env), ...options.env, ...quiet },
    maxOutputBytes: LIMITS.inputBytes,
  });
}

/** The one line that a command answers with, or undefined when it fails. */
export async function askGit(args: readonly string[], options: GitOptions): Promise<string | undefined> {
  const { code, stdout } = await tryGit(args, options);
  return code === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
}

export function gitFailure(args: readonly string[], { code, stderr }: ProcessResult): RefuteError {
  const reason = oneLine(stderr, 600) || (code === null ? 'it was killed' : `exit code ${code}`);
  return new RefuteError('input', `git ${args[subcommandIndex(args)]} failed: ${reason}`);
}

function subcommandIndex(args: readonly string[]): number {
  return args.findIndex((arg, index) => !arg.startsWith('-') && !/^-[cC]$/.test(args[index - 1] ?? ''));
}

/** The repository's own filter settings. The user's global ones, such as Git LFS, are the user's choice. */
async function repositoryFilters(options: GitOptions): Promise<string[]> {
  const args = ['config', '--show-scope', '--name-only', '--get-regexp', '^filter\\.'];
  const { stdout } = await tryGit(args, { ...options, input: undefined });
  return stdout
    .toString()
    .split('\n')
    .flatMap((line) => /^(?:local|worktree)\t(.+)\.\w+$/.exec(line)?.[1] ?? [])
    .flatMap((filter) => ['clean', 'smudge', 'process', 'required'].map((key) => `${filter}.${key}`));
}
