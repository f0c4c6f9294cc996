import { lstatSync, realpathSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type GitOptions, runGit, runGitBytes } from '../git/run-git.js';

/** Whatever the user's `.gitattributes` say, bytes go in and come out as they are, and text shows as text. */
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding !diff\n';
const SETTINGS = `[core]
compression = 0
splitIndex = false
sparseCheckout = false
ignoreStat = false
untrackedCache = false
`;

/** A file's name as git gives it, one character a byte, since a name need not be UTF-8. */
export type RawName = string;

export const rawName = (path: string): RawName => Buffer.from(path).toString('latin1');
export const readableName = (name: RawName): string => Buffer.from(name, 'latin1').toString();
export const rawPath = (root: string, name: RawName): Buffer =>
  Buffer.from(`${rawName(root)}/${name}`, 'latin1');

export async function listNames(args: readonly string[], options: GitOptions): Promise<RawName[]> {
  return (await runGitBytes(args, options)).toString('latin1').split('\0').filter(Boolean);
}

/** Changes whenever the file does. Undefined for what is neither a file nor a link. */
export function stampOf(root: string, name: RawName): string | undefined {
  try {
    const stats = lstatSync(rawPath(root, name));
    if (!stats.isFile() && !stats.isSymbolicLink()) return undefined;
    return `${stats.size} ${stats.mtimeMs}`;
  } catch {
    return undefined;
  }
}

/** Whether a folder on the way to the file is a link. */
export function isBehindLink(root: string, name: RawName): boolean {
  const folder = name.slice(0, name.lastIndexOf('/') + 1);
  const real = (path: Buffer): string => realpathSync.native(path, 'latin1').replaceAll('\\', '/');
  return `${real(rawPath(root, folder))}/` !== `${real(rawPath(root, ''))}/${folder}`;
}

/**
 * A private git store that records the states of a folder. It lies outside that folder, so no writer can
 * tamper with it, and it shares nothing with the user's repository.
 */
export class SnapshotStore {
  private constructor(
    private readonly gitDir: string,
    readonly folder: string,
  ) {}

  static async create(gitDir: string, folder: string): Promise<SnapshotStore> {
    await mkdir(join(gitDir, 'info'), { recursive: true });
    await runGit(['init', '--quiet', '--bare', '--template='], { cwd: gitDir });
    await writeFile(join(gitDir, 'info', 'attributes'), ATTRIBUTES);
    await writeFile(join(gitDir, 'config'), SETTINGS, { flag: 'a' });
    return new SnapshotStore(gitDir, folder);
  }

  /** The same store, looking at another folder through an index of its own. */
  at(folder: string, index: string): GitOptions {
    const env = { GIT_DIR: this.gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(this.gitDir, index) };
    return { cwd: folder, env: { ...env, GIT_DIFF_OPTS: '' } };
  }

  get options(): GitOptions {
    return this.at(this.folder, 'index');
  }

  /** Takes in these files as they now are, and gives the id of the whole state. */
  async record(names: readonly RawName[], options: GitOptions = this.options): Promise<string> {
    await this.update(['--add', '--replace'], names, options);
    return (await runGit(['write-tree'], options)).trim();
  }

  async forget(names: readonly RawName[]): Promise<void> {
    await this.update(['--force-remove'], names, this.options);
  }

  /** Makes the recorded files match a state. */
  async restore(state: string): Promise<void> {
    await runGit(['read-tree', '--reset', '-u', '--no-recurse-submodules', state], this.options);
  }

  /** Puts these files back as they were in a state, removing those that it lacks. */
  async restoreFiles(state: string, names: readonly RawName[]): Promise<void> {
    if (names.length === 0) return;
    const from = [`--source=${state}`, '--staged', '--worktree', '--no-recurse-submodules'];
    await runGit(
      ['--literal-pathspecs', 'restore', ...from, '--pathspec-from-file=-', '--pathspec-file-nul'],
      {
        ...this.options,
        input: nulList(names),
      },
    );
  }

  compare(from: string, to: string, flags: readonly string[]): Promise<Buffer> {
    return runGitBytes(['diff-tree', '-r', '--no-renames', ...flags, from, to], this.options);
  }

  patch(from: string, to: string): Promise<Buffer> {
    return this.compare(from, to, ['--patch', '--binary']);
  }

  changedNames(from: string, to: string): Promise<RawName[]> {
    return listNames(['diff-tree', '-r', '--no-renames', '--name-only', '-z', from, to], this.options);
  }

  private async update(flags: string[], names: readonly RawName[], options: GitOptions): Promise<void> {
    if (names.length === 0) return;
    await runGit(['update-index', ...flags, '-z', '--stdin'], { ...options, input: nulList(names) });
  }
}

const nulList = (names: readonly RawName[]): Buffer =>
  Buffer.from(names.map((name) => `${name}\0`).join(''), 'latin1');
