import { existsSync, readFileSync, statSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { clip, RefuteError, type SearchMatch, type SourceFile, type Workspace } from '@refute/core';
import { type FileIndex, indexFiles } from './file-index.js';
import { locate, refusal, SECRET } from './locate.js';
import { findRoot, gitFailure, tryGit } from './run-git.js';
import { isPrivateKey } from './secret-path.js';

const MAX_FILE_MIB = 8;
const MAX_MATCHES = 50;
const MAX_MATCH_CHARS = 240;
const MAX_QUERY_CHARS = 1000;
const MAX_NAMES = 500;

/** A `Workspace` over the files that git tracks or does not ignore. */
export interface GitWorkspace extends Workspace {
  /** The repository's top folder, with links resolved. */
  readonly root: string;
  /** Takes in files created since the first look-up. Contents are always read afresh. */
  refresh(): void;
}

/** The workspace of the repository that holds `dir`, or undefined where there is none. */
export async function openWorkspace(dir: string): Promise<GitWorkspace | undefined> {
  const found = await stat(dir).catch(() => undefined);
  if (!found?.isDirectory()) throw refusal(dir, 'is not a folder');
  const start = await realpath(dir);
  // Outside any repository, git need not even be installed.
  const root = hasGitEntry(start) && (await findRoot({ cwd: start }));
  if (!root) return undefined;
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  return new Repository(await realpath(root), start, legacyHookDecode);
}

function hasGitEntry(dir: string): boolean {
  return existsSync(join(dir, '.git')) || (dirname(dir) !== dir && hasGitEntry(dirname(dir)));
}

class Repository implements GitWorkspace {
  private cachedIndex: Promise<FileIndex> | undefined;

  constructor(
    readonly root: string,
    private readonly start: string,
    private readonly decode: (bytes: Uint8Array, fallback: string) => string,
  ) {}

  refresh(): void {
    this.cachedIndex = undefined;
  }

  async read(spelled: string): Promise<SourceFile> {
    // The disk calls are synchronous, which is several times faster; this lets Ctrl-C in between reads.
    await setImmediate();
    const path = await locate(spelled, this.root, this.start, await this.index());
    const text = this.decode(readBytes(join(this.root, path), spelled), 'utf-8');
    // Git's own test for a binary file.
    if (text.slice(0, 8000).includes('\0')) throw refusal(spelled, 'is a binary file');
    if (isPrivateKey(text)) throw refusal(spelled, SECRET);
    return { path, text };
  }

  async search(text: string, spelled = ''): Promise<SearchMatch[]> {
    if (text.trim() === '' || text.length > MAX_QUERY_CHARS || /[\n\0]/.test(text)) {
      throw new RefuteError('input', `Search for one line of 1 to ${MAX_QUERY_CHARS} characters.`);
    }
    const scope = await locate(spelled, this.root, this.start, await this.index());
    const matches: SearchMatch[] = [];
    for (const candidate of await this.filesThatMayHold(text, scope)) {
      // Going through `read` means that a search shows nothing that a read would refuse.
      const file = await this.read(candidate).catch(() => undefined);
      if (file?.path === candidate) matches.push(...matchesIn(file, text, MAX_MATCHES - matches.length));
      if (matches.length === MAX_MATCHES) break;
    }
    return matches;
  }

  async list(spelled: string): Promise<string[]> {
    const index = await this.index();
    const folder = await locate(spelled, this.root, this.start, index);
    const names = index.folders.get(folder);
    if (!names) throw refusal(spelled, index.files.has(folder) ? 'is a file or a submodule' : 'is no folder');
    const served: string[] = [];
    for (const name of [...names].sort()) {
      // Git still lists a file that was deleted, and a link wherever it leads.
      const path = await locate(posix.join(folder, name), this.root, this.root, index).catch(() => undefined);
      if (path !== undefined) served.push(index.folders.has(path) ? name.replace(/\/?$/, '/') : name);
      if (served.length === MAX_NAMES) break;
    }
    return served;
  }

  private index(): Promise<FileIndex> {
    this.cachedIndex ??= indexFiles(this.root);
    return this.cachedIndex;
  }

  private async filesThatMayHold(text: string, scope: string): Promise<string[]> {
    const { files, untracked } = await this.index();
    if (files.has(scope)) return [scope];
    const args = ['--literal-pathspecs', 'grep', '--no-color', '-lzF', '-f', '-', '--', scope || '.'];
    const result = await tryGit(args, { cwd: this.root, input: text });
    // Exit code 1 means no match.
    if (result.code !== 0 && result.code !== 1) throw gitFailure(args, result);
    const tracked = result.stdout.toString().split('\0');
    return [...new Set([...tracked, ...untracked])].filter(
      (path) => files.has(path) && (scope === '' || path.startsWith(`${scope}/`)),
    );
  }
}

function readBytes(absolute: string, spelled: string): Buffer {
  try {
    const stats = statSync(absolute);
    if (!stats.isFile()) throw refusal(spelled, stats.isDirectory() ? 'is a folder' : 'is not a plain file');
    if (stats.size > MAX_FILE_MIB * 2 ** 20) throw refusal(spelled, `is larger than ${MAX_FILE_MIB} MiB`);
    return readFileSync(absolute);
  } catch (error) {
    if (error instanceof RefuteError) throw error;
    throw refusal(spelled, `cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
}

function matchesIn(file: SourceFile, text: string, limit: number): SearchMatch[] {
  const matches: SearchMatch[] = [];
  if (!file.text.includes(text)) return matches;
  for (const [index, line] of file.text.split(/\r?\n/).entries()) {
    const column = line.indexOf(text);
    if (column < 0) continue;
    // In a long line, show the part that matched.
    const from = line.length > MAX_MATCH_CHARS ? Math.max(0, column - MAX_MATCH_CHARS / 4) : 0;
    matches.push({ file: file.path, line: index + 1, text: clip(line.slice(from), MAX_MATCH_CHARS) });
    if (matches.length === limit) break;
  }
  return matches;
}
