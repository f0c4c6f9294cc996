import type { Clone } from '../clones/clone.js';

/** The commit that brought a line in, and where the line was then. */
export interface Origin {
  commit: string;
  file: string;
  line: number;
  /** The line is from before the scope, and `commit` is only where git stopped looking. */
  isOlder: boolean;
}

const GROUP_HEADER = /^([0-9a-f]{40,64}) (\d+) (\d+) (\d+)$/;

function unquote(path: string): string {
  return /^"(?:[^\\]|\\["\\tn])*"$/.test(path) ? JSON.parse(path) : path;
}

/**
 * The origin of each line of a file, by its number, white space aside. `scope` is git's: a revision or a range, and
 * any `-L`. Empty when git cannot blame the file.
 */
export async function blame(clone: Clone, file: string, scope: string[]): Promise<Map<number, Origin>> {
  const flags = ['--incremental', '-w', '--no-ignore-revs-file', '--no-textconv'];
  const output = await clone.tryGit(['-c', 'core.quotePath=false', 'blame', ...flags, ...scope, '--', file]);
  const origins = new Map<number, Origin>();
  const boundaries = new Set<string>();
  let header: RegExpExecArray | null = null;
  // Each group of lines opens with its header and closes with its `filename`.
  for (const row of output?.split('\n') ?? []) {
    header ??= GROUP_HEADER.exec(row);
    const [, commit = '', then, now, length] = header ?? [];
    if (row === 'boundary') boundaries.add(commit);
    if (!row.startsWith('filename ')) continue;
    const isOlder = boundaries.has(commit);
    const path = unquote(row.slice('filename '.length));
    for (let offset = 0; offset < Number(length); offset++) {
      origins.set(Number(now) + offset, { commit, file: path, line: Number(then) + offset, isOlder });
    }
    header = null;
  }
  return origins;
}
