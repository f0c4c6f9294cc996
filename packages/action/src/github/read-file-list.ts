import { type DiffFile, parseDiff } from '@refute/core';
import type { GitHub } from './client.js';

const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';
/** The list does not say what is binary: no patch and no count is also how it shows a huge text file. */
const BINARY_NAME = /\.(png|jpe?g|gif|webp|avif|ico|bmp|pdf|woff2?|[ot]tf|eot|mp[34]|webm|wav|ogg|zip|gz)$/i;
const STATUSES: Record<string, DiffFile['status']> = {
  added: 'added',
  removed: 'deleted',
  renamed: 'renamed',
  copied: 'copied',
};

/** An entry of GitHub's list of changed files. */
interface ListedFile {
  filename: string;
  previous_filename?: string;
  status: string;
  /** The blob after the change, or before it for a removed file. */
  sha: string | null;
  additions: number;
  deletions: number;
  /** Hunks, with no header. */
  patch?: string;
}

function withoutHunks({ filename, previous_filename, status, additions, deletions }: ListedFile): DiffFile {
  return {
    path: filename,
    oldPath: previous_filename,
    status: STATUSES[status],
    added: additions,
    removed: deletions,
    hunks: [],
  };
}

/** Undefined for a patch that is cut short. */
function withHunks(file: DiffFile, patch: string): DiffFile | undefined {
  try {
    const [{ hunks, added, removed }] = parseDiff(`--- a/file\n+++ b/file\n${patch}\n`) as [DiffFile];
    return added < file.added || removed < file.removed ? undefined : { ...file, hunks, added, removed };
  } catch {
    return undefined;
  }
}

/** The blob at each path of a commit. Without it, renamed files stay unreviewed. */
async function blobsAt({ api, repo }: GitHub, commit: string): Promise<Map<string, string>> {
  const tree = await api
    .request('GET /repos/{owner}/{repo}/git/trees/{tree_sha}', { ...repo, tree_sha: commit, recursive: '1' })
    .then(({ data }) => data.tree)
    .catch(() => []);
  return new Map(tree.map(({ path, sha }) => [path, sha]));
}

/** A file without a patch is withheld, unless it is known to have no changed line. */
export async function readFileList(
  listed: ListedFile[],
  github: GitHub,
  base: string,
): Promise<{ files: DiffFile[]; withheld: Set<string> }> {
  const hasBareRename = listed.some(({ patch, previous_filename }) => previous_filename && !patch);
  const baseBlobs = hasBareRename ? await blobsAt(github, base) : undefined;

  function read(entry: ListedFile): DiffFile | undefined {
    const file = withoutHunks(entry);
    if (entry.patch) return withHunks(file, entry.patch);
    if (file.added + file.removed > 0) return undefined;
    if (file.oldPath && entry.sha && baseBlobs?.get(file.oldPath) === entry.sha) return file;
    if (entry.sha === EMPTY_BLOB && (file.status === 'added' || file.status === 'deleted')) return file;
    return BINARY_NAME.test(file.path) ? { ...file, hidden: 'binary' } : undefined;
  }

  const withheld = new Set<string>();
  const files = listed.map((entry) => {
    const file = read(entry);
    if (!file) withheld.add(entry.filename);
    return file ?? withoutHunks(entry);
  });
  return { files, withheld };
}
