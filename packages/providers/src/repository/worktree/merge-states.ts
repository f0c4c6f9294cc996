import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withScratchDir } from '../../system/process/with-scratch-dir.js';
import { type GitOptions, runGit, runGitBytes, tryGit } from '../git/run-git.js';
import { listNames, type RawName } from './snapshot-store.js';

/** One file in one state. */
interface Version {
  mode: string;
  id: string;
}

export interface States {
  /** What the user and the writer both started from. */
  start: string;
  user: string;
  writer: string;
}

const ABSENT: Version = { mode: '0', id: '' };
const isSame = (one: Version, other: Version): boolean => one.mode === other.mode && one.id === other.id;
const isFile = ({ mode }: Version): boolean => mode.startsWith('100');

async function versionsIn(state: string, git: GitOptions): Promise<Map<RawName, Version>> {
  const rows = await listNames(['ls-tree', '-r', '-z', state], git);
  return new Map(
    rows.map((row) => {
      // 100644 blob ID<tab>NAME
      const tab = row.indexOf('\t');
      const [mode = '', , id = ''] = row.slice(0, tab).split(' ');
      return [row.slice(tab + 1), { mode, id }];
    }),
  );
}

/** The id of the merged content, or undefined on a conflict. */
function mergeContent(ids: Record<keyof States, string>, git: GitOptions): Promise<string | undefined> {
  return withScratchDir(async (cwd) => {
    for (const [side, id] of Object.entries(ids)) {
      await writeFile(join(cwd, side), await runGitBytes(['cat-file', 'blob', id], git));
    }
    const { code, stdout } = await tryGit(['merge-file', '--stdout', 'user', 'start', 'writer'], { cwd });
    if (code !== 0) return undefined;
    return (await runGit(['hash-object', '-w', '--stdin'], { ...git, input: stdout })).trim();
  });
}

async function mergeFile(
  sides: Record<keyof States, Version>,
  git: GitOptions,
): Promise<Version | undefined> {
  const { start, user, writer } = sides;
  if (isSame(user, start) || isSame(user, writer)) return writer;
  if (![start, user, writer].every(isFile)) return undefined;
  const mode = writer.mode === start.mode ? user.mode : writer.mode;
  if (user.id === start.id) return { mode, id: writer.id };
  const id = await mergeContent({ start: start.id, user: user.id, writer: writer.id }, git);
  return id === undefined ? undefined : { mode, id };
}

/**
 * Merges the writer's changes to these files into the user's, in `git`'s index, which holds the user's state.
 * A patch would not do: where its place has changed, git applies it to any other that looks the same.
 */
export async function mergeStates(
  states: States,
  names: readonly RawName[],
  git: GitOptions,
): Promise<{ merged: string } | { conflict: RawName }> {
  const start = await versionsIn(states.start, git);
  const user = await versionsIn(states.user, git);
  const writer = await versionsIn(states.writer, git);
  const noId = '0'.repeat(states.start.length);
  const rows: string[] = [];
  for (const name of names) {
    const sides = {
      start: start.get(name) ?? ABSENT,
      user: user.get(name) ?? ABSENT,
      writer: writer.get(name) ?? ABSENT,
    };
    const version = await mergeFile(sides, git);
    if (!version) return { conflict: name };
    rows.push(`${version.mode} ${version.id || noId}\t${name}\0`);
  }
  const input = Buffer.from(rows.join(''), 'latin1');
  await runGit(['update-index', '-z', '--index-info'], { ...git, input });
  return { merged: (await runGit(['write-tree'], git)).trim() };
}
