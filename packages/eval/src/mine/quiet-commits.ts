import type { Clone } from '../clones/clone.js';
import { blame } from './blame.js';
import type { Commit } from './read-history.js';

const DAY = 24 * 3600;
/** How long a commit is watched for a fix. */
const WATCHED = 90 * DAY;
/** A younger commit has had little time to show a bug, so it is a last resort. */
const SETTLED = 30 * DAY;
const MIN_SHARE_KEPT = 0.9;
const MAX_SIZE_RATIO = 3;
/** Added to both sizes, so that 2 lines and 8 are alike. */
const SIZE_SLACK = 10;
const TRIES = 8;

const sizeRatio = (a: Commit, b: Commit): number =>
  (Math.max(a.size, b.size) + SIZE_SLACK) / (Math.min(a.size, b.size) + SIZE_SLACK);

/** Finds controls: commits whose lines lasted, with no line of a later fix among them or next to them. */
export class QuietCommits {
  readonly #clone: Clone;
  readonly #untried: Set<Commit>;
  readonly #fixes: ReadonlySet<string>;
  readonly #now: number;

  constructor(clone: Clone, candidates: readonly Commit[], fixes: readonly Commit[], now: number) {
    this.#clone = clone;
    this.#untried = new Set(candidates.filter(({ files }) => files.some(({ added }) => added > 0)));
    this.#fixes = new Set(fixes.map(({ id }) => id));
    this.#now = now;
  }

  /** A quiet commit of about this one's size. None is given twice. */
  async takeLike(flawed: Commit): Promise<Commit | undefined> {
    for (let tries = 0; tries < TRIES; tries++) {
      const commit = this.#nearest(flawed);
      if (!commit) break;
      this.#untried.delete(commit);
      if (await this.#isQuiet(commit)) return commit;
    }
    return undefined;
  }

  #nearest(flawed: Commit): Commit | undefined {
    let nearest: Commit | undefined;
    let least = Infinity;
    for (const commit of this.#untried) {
      const ratio = sizeRatio(commit, flawed);
      const distance = ratio + (this.#now - commit.time < SETTLED ? MAX_SIZE_RATIO : 0);
      if (ratio > MAX_SIZE_RATIO || distance >= least) continue;
      nearest = commit;
      least = distance;
    }
    return nearest;
  }

  async #isQuiet({ id, time, files }: Commit): Promise<boolean> {
    const last = ['rev-list', '-1', '--first-parent', `--min-age=${time + WATCHED}`, 'HEAD', '--'];
    const end = (await this.#clone.git(last)).trim() || 'HEAD';
    const added = files.reduce((sum, file) => sum + file.added, 0);
    let lost = 0;
    for (const file of files.filter((file) => file.added > 0)) {
      const origins = await blame(this.#clone, file.path, [`${id}^..${end}`]);
      const own = [...origins].filter(([, { commit }]) => commit === id).map(([line]) => line);
      const neighbours = own.flatMap((line) => [origins.get(line - 1), origins.get(line + 1)]);
      if (neighbours.some((origin) => origin && !origin.isOlder && this.#fixes.has(origin.commit)))
        return false;
      lost += Math.max(0, file.added - own.length);
      if (lost > added * (1 - MIN_SHARE_KEPT)) return false;
    }
    return true;
  }
}
