import { mapConcurrently } from '@refute/core';
import type { Clone } from '../clones/clone.js';
import { SOURCE_PATHS } from './commit-kinds.js';

export interface Commit {
  id: string;
  /** When it was committed, in seconds. */
  time: number;
  subject: string;
  /** The source files that it changes, by their new names. */
  files: Array<{ path: string; added: number }>;
  /** Source lines added and removed. */
  size: number;
}

export interface History {
  /** Newest first. Only those that change source, and neither merges nor roots. */
  commits: Commit[];
  /** How many were left out because the clone lacks one of their files. */
  unreadable: number;
}

export const GIT_PROCESSES = 4;
const COMMITS_A_CALL = 250;
const RECORD = '\x01';
/** With `-z`: `3<tab>1<tab>path<nul>`, or for a move `3<tab>1<tab><nul>old<nul>new<nul>`. */
const FILE_STAT = /(\d+)\t(\d+)\t(?:\0[^\0]*\0)?([^\0]+)\0/g;

function parseCommit(record: string): Commit {
  const [head = ''] = record.split('\0', 1);
  const [id = '', time, ...words] = head.split(' ');
  const stats = [...record.slice(head.length).matchAll(FILE_STAT)];
  return {
    id,
    time: Number(time),
    subject: words.join(' '),
    files: stats.map(([, added, , path = '']) => ({ path, added: Number(added) })),
    size: stats.reduce((sum, [, added, removed]) => sum + Number(added) + Number(removed), 0),
  };
}

/** Git gives up on a whole list at the first file that is missing, so a list that fails is halved. */
async function readCommits(clone: Clone, ids: string[]): Promise<Array<Commit | null>> {
  const args = ['diff-tree', '--stdin', '-r', '-z', '-M', '--numstat', '--format=%x01%H %ct %s'];
  const output = await clone.tryGit([...args, '--', ...SOURCE_PATHS], `${ids.join('\n')}\n`);
  if (output !== undefined) return output.split(RECORD).slice(1).map(parseCommit);
  if (ids.length === 1) return [null];
  const half = Math.floor(ids.length / 2);
  return [...(await readCommits(clone, ids.slice(0, half))), ...(await readCommits(clone, ids.slice(half)))];
}

/** The commits behind `HEAD`, newest first, back to `since` in seconds. */
export async function listCommits(clone: Clone, since = 0): Promise<string[]> {
  const bound = since > 0 ? [`--max-age=${since}`] : [];
  const output = await clone.git(['rev-list', '--no-merges', '--date-order', ...bound, 'HEAD', '--']);
  return output.split('\n').filter(Boolean);
}

export async function readHistory(
  clone: Clone,
  ids: readonly string[],
  onRead: (count: number) => void,
): Promise<History> {
  const lists = Array.from({ length: Math.ceil(ids.length / COMMITS_A_CALL) }, (_, index) =>
    ids.slice(index * COMMITS_A_CALL, (index + 1) * COMMITS_A_CALL),
  );
  const read = await mapConcurrently(lists, GIT_PROCESSES, async (list) => {
    const commits = await readCommits(clone, list);
    onRead(list.length);
    return commits;
  });
  const all = read.flat();
  const commits = all.filter((commit) => commit !== null);
  return { commits, unreadable: all.length - commits.length };
}
