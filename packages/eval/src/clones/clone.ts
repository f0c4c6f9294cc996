import { existsSync } from 'node:fs';
import { RefuteError } from '@refute/core';
import { runGit, tryGit } from '@refute/providers';

/** A git repository, which is only read. It needs no work tree. */
export class Clone {
  /** The top of the work tree, or else the git folder. */
  readonly dir: string;
  readonly #signal: AbortSignal | undefined;

  private constructor(dir: string, signal?: AbortSignal) {
    this.dir = dir;
    this.#signal = signal;
  }

  /** The repository that holds `dir`, if one does. */
  static async open(dir: string, signal?: AbortSignal): Promise<Clone | undefined> {
    if (!existsSync(dir)) return undefined;
    const inside = new Clone(dir, signal);
    const root =
      (await inside.tryGit(['rev-parse', '--show-toplevel'])) ??
      (await inside.tryGit(['rev-parse', '--absolute-git-dir']));
    return root === undefined ? undefined : new Clone(root.replace(/\n$/, ''), signal);
  }

  git(args: readonly string[]): Promise<string> {
    return runGit(args, { cwd: this.dir, signal: this.#signal });
  }

  /** Git's output, or nothing if it fails. */
  async tryGit(args: readonly string[], input?: string): Promise<string | undefined> {
    const { code, stdout } = await tryGit(args, { cwd: this.dir, input, signal: this.#signal });
    return code === 0 ? stdout.toString() : undefined;
  }

  async requireWholeHistory(): Promise<void> {
    if ((await this.git(['rev-parse', '--is-shallow-repository'])).trim() !== 'true') return;
    throw new RefuteError(
      'input',
      `${this.dir} is a shallow clone, which lacks the history. Deepen it with git fetch --unshallow, or with fetch-depth: 0 in a workflow.`,
    );
  }

  /** A commit's message and diff. */
  show(commit: string, paths: readonly string[] = []): Promise<string> {
    return this.git(['diff-tree', '-r', '-p', '-M', '--format=%B', commit, '--', ...paths]);
  }
}
