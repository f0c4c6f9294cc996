import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CommandResult, Edit, Snapshot, Worktree } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import type { GitWorkspace } from '../git/git-workspace.js';
import { refusal } from '../git/locate.js';
import { runGitBytes, tryGit } from '../git/run-git.js';
import { isSecretPath } from '../git/secret-path.js';
import { applyChanges } from './apply-patch.js';
import { editablePath, editFile } from './edit-file.js';
import { revertHunks } from './revert-hunks.js';
import { runCommand } from './run-command.js';
import { savePatch } from './save-patch.js';
import {
  isBehindLink,
  listNames,
  type RawName,
  rawName,
  readableName,
  type SnapshotStore,
  stampOf,
} from './snapshot-store.js';

export interface WorktreeParts {
  /** The top of the user's repository. */
  root: string;
  folder: string;
  env: Environment;
  patchFile?: string;
  checkTimeoutMs?: number;
  store: SnapshotStore;
  workspace: GitWorkspace;
  /** The state that the copy starts in. */
  state: string;
}

export class ScratchWorktree implements Worktree {
  readonly workspace: GitWorkspace;
  readonly folder: string;
  readonly dir: string;
  private readonly store: SnapshotStore;
  private state: string;
  /** What commands left, ignored files too, since a writer may change `.gitignore`. By name, with its stamp. */
  private leftovers = new Map<RawName, string | undefined>();

  constructor(private readonly parts: WorktreeParts) {
    this.workspace = parts.workspace;
    this.folder = parts.folder;
    this.store = parts.store;
    this.dir = parts.store.folder;
    this.state = parts.state;
  }

  async edit(edit: Edit): Promise<void> {
    const path = editablePath(edit.path, this.dir, this.folder);
    const input = `./${path}\0`;
    const ignored = await tryGit(['check-ignore', '-z', '--stdin'], { ...this.store.options, input });
    if (ignored.code === 0) throw refusal(path, 'is ignored by git, so it would not be in the patch');
    await editFile(this.dir, { ...edit, path });
    this.workspace.refresh();
  }

  async snapshot(): Promise<Snapshot> {
    const added = (await this.list('--others', '--exclude-standard')).filter(
      // A leftover that a writer has changed is the writer's.
      (name) => this.leftovers.get(name) !== stampOf(this.dir, name),
    );
    const draft = await this.record(added);
    const refused = (await this.store.changedNames(this.state, draft)).filter(isSecretPath);
    await this.store.restoreFiles(this.state, refused);
    this.state = refused.length > 0 ? await this.store.record([]) : draft;
    this.workspace.refresh();
    return { id: this.state, refused: refused.map(readableName) };
  }

  async diff(from: string, to: string, contextLines = 3): Promise<string> {
    return (await this.store.compare(from, to, [`--unified=${contextLines}`])).toString();
  }

  async revert(from: string, changes: Parameters<Worktree['revert']>[1]): Promise<void> {
    const whole = changes.filter(({ hunks }) => hunks.length === 0).map(({ path }) => rawName(path));
    for (const path of new Set(changes.filter(({ hunks }) => hunks.length > 0).map(({ path }) => path))) {
      const hunks = changes.flatMap((change) => (change.path === path ? change.hunks : []));
      const listed = await listNames(
        ['--literal-pathspecs', 'ls-tree', '-z', from, '--', path],
        this.store.options,
      );
      // Writing to a link would change what it leads to.
      if (listed[0]?.startsWith('120000')) whole.push(rawName(path));
      else {
        const before = await runGitBytes(['cat-file', 'blob', `${from}:${path}`], this.store.options);
        const place = join(this.dir, path);
        await writeFile(place, revertHunks(before, await readFile(place), hunks));
      }
    }
    await this.store.restoreFiles(from, whole);
  }

  async run(
    command: string,
    options: Parameters<Worktree['run']>[1] & { env?: Environment },
  ): Promise<CommandResult> {
    const { id: before } = await this.snapshot();
    const cwd = join(this.dir, this.folder);
    await mkdir(cwd, { recursive: true });
    try {
      const env = { ...this.parts.env, ...options.env };
      const timeoutMs = options.keep ? undefined : this.parts.checkTimeoutMs;
      return await runCommand(command, { root: this.dir, cwd, env, timeoutMs, signal: options.signal });
    } finally {
      if (options.keep) this.state = await this.record([]);
      else await this.store.restore(before);
      this.leftovers = new Map((await this.list('--others')).map((name) => [name, stampOf(this.dir, name)]));
      this.workspace.refresh();
    }
  }

  async patch(from: string, to: string): Promise<string> {
    return (await this.store.patch(from, to)).toString();
  }

  async save(from: string, to: string): Promise<string | null> {
    // A named file is emptied, or an earlier run's patch would pass for this one's.
    if (from === to && !this.parts.patchFile) return null;
    return savePatch(await this.store.patch(from, to), this.parts);
  }

  apply(from: string, to: string): Promise<void> {
    return applyChanges(this.store, this.parts.root, from, to);
  }

  private list(...flags: string[]): Promise<RawName[]> {
    return listNames(['ls-files', '-z', ...flags], this.store.options);
  }

  /** Takes in what has become of the recorded files, and these new ones. */
  private async record(added: RawName[]): Promise<string> {
    const names = [...(await this.list('--modified')), ...added];
    const isThere = (name: RawName): boolean =>
      Boolean(stampOf(this.dir, name)) && !isBehindLink(this.dir, name);
    await this.store.forget(names.filter((name) => !name.endsWith('/') && !isThere(name)));
    return this.store.record(names.filter(isThere));
  }
}
