import { posix } from 'node:path';
import {
  blankOutputs,
  clip,
  isNotebook,
  RefuteError,
  type SearchMatch,
  type SourceFile,
  type Workspace,
} from '@refute/core';
import { maskSecrets } from '../secrets/mask-secrets.js';
import { diskTree } from './disk-tree.js';
import { type Content, type FileTree, readEach } from './file-tree.js';
import { findRepository, type Repository, type RepositoryOptions } from './find-repository.js';
import { locate, refusal, SECRET, within } from './locate.js';
import { findCommit } from './revisions.js';
import { withSearchIndex } from './search-index.js';
import { isPrivateKey } from './secret-path.js';
import { looksBinary, sourceText } from './source-text.js';
import { storedTree } from './stored-tree.js';

const MAX_MATCHES = 50;
const MAX_MATCH_CHARS = 240;
const MAX_QUERY_CHARS = 1000;
const MAX_NAMES = 500;

/** A `Workspace` over the files that git tracks or does not ignore. */
export interface GitWorkspace extends Workspace {
  /** The repository's top folder, with links resolved. */
  readonly root: string;
  /** The folder that it was opened in, from the root. */
  readonly folder?: string;
  /** Takes in files created since the first look-up. Contents are always read afresh. */
  refresh(): void;
}

export interface WorkspaceOptions extends RepositoryOptions {
  /** False for text that goes to no model, such as settings: it is then given as it is. */
  masked?: boolean;
}

/** The workspace of the repository that holds `dir`, or undefined where there is none. */
export async function openWorkspace(
  dir: string,
  options: Omit<WorkspaceOptions, 'cwd'> = {},
): Promise<GitWorkspace | undefined> {
  const repository = await findRepository({ ...options, cwd: dir });
  return repository?.root ? new TreeWorkspace(repository, () => diskTree(repository), options) : undefined;
}

/** The workspace of one commit, in a bare clone too. Undefined where there is no repository or no such commit. */
export async function openCommit(ref: string, options: WorkspaceOptions): Promise<Workspace | undefined> {
  const repository = await findRepository(options);
  const commit = repository && (await findCommit(ref, repository.git));
  return commit
    ? new TreeWorkspace(repository, () => storedTree(repository, commit).then(withSearchIndex), options)
    : undefined;
}

/** Serves a tree to a model: only text, and nothing secret. */
export class TreeWorkspace implements GitWorkspace {
  readonly root: string;
  readonly folder: string;
  private opened: Promise<FileTree> | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly open: () => Promise<FileTree>,
    private readonly options: Pick<WorkspaceOptions, 'masked'> = {},
  ) {
    this.root = repository.git.cwd;
    this.folder = within(this.root, repository.start) ?? '';
  }

  refresh(): void {
    this.opened = undefined;
  }

  async read(spelled: string): Promise<SourceFile> {
    const tree = await this.tree();
    const path = locate(spelled, tree, this.repository.start);
    const [content = { problem: 'is a folder' }] = tree.folders.has(path) ? [] : await tree.read([path]);
    return { path, text: await this.show(path, await textOf(spelled, content)) };
  }

  async search(text: string, spelled = ''): Promise<SearchMatch[]> {
    if (text.trim() === '' || text.length > MAX_QUERY_CHARS || /[\n\0]/.test(text)) {
      throw new RefuteError('input', `Search for one line of 1 to ${MAX_QUERY_CHARS} characters.`);
    }
    const tree = await this.tree();
    const scope = locate(spelled, tree, this.repository.start);
    const candidates = tree.files.has(scope) ? [scope] : await tree.mayHold(text, scope);
    const matches: SearchMatch[] = [];
    for await (const [path, content] of readEach(tree, [...new Set(candidates)])) {
      // A search shows nothing that a read would refuse.
      if (tryLocate(path, tree) !== path) continue;
      const source = await textOf(path, content).catch(() => '');
      if (!source.includes(text)) continue;
      const shown = await this.show(path, source);
      matches.push(...matchesIn({ path, text: shown }, text, MAX_MATCHES - matches.length));
      if (matches.length === MAX_MATCHES) break;
    }
    return matches;
  }

  async list(spelled: string): Promise<string[]> {
    const tree = await this.tree();
    const folder = locate(spelled, tree, this.repository.start);
    const names = tree.folders.get(folder);
    if (!names) throw refusal(spelled, 'is a file, or a submodule that is not fetched');
    const served: string[] = [];
    for (const name of [...names].sort()) {
      // Git still lists a file that was deleted, and a link wherever it leads.
      const path = tryLocate(posix.join(folder, name), tree);
      if (path !== undefined) served.push(tree.folders.has(path) ? name.replace(/\/?$/, '/') : name);
      if (served.length === MAX_NAMES) break;
    }
    return served;
  }

  private tree(): Promise<FileTree> {
    this.opened ??= this.open();
    return this.opened;
  }

  private async show(path: string, text: string): Promise<string> {
    if (this.options.masked === false) return text;
    return maskSecrets(isNotebook(path) ? blankOutputs(text) : text, this.repository.git.baseEnv);
  }
}

async function textOf(path: string, content: Content): Promise<string> {
  if ('problem' in content) throw refusal(path, content.problem);
  const text = await sourceText(content.bytes);
  if (looksBinary(text)) throw refusal(path, 'is a binary file');
  if (isPrivateKey(text)) throw refusal(path, SECRET);
  return text;
}

function tryLocate(path: string, tree: FileTree): string | undefined {
  try {
    return locate(path, tree);
  } catch {
    return undefined;
  }
}

function matchesIn(file: SourceFile, text: string, limit: number): SearchMatch[] {
  const matches: SearchMatch[] = [];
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
