import type { Clone } from '../clones/clone.js';
import { blame } from './blame.js';
import { isFix, isRevert } from './commit-kinds.js';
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
const TRIES = 4;

const sizeRatio = (a: Commit, b: Commit): number =>
  (Math.max(a.size, b.size) + SIZE_SLACK) / (Math.min(a.size, b.size) + SIZE_SLACK);

/** A file of a commit that a fix or a revert touched while the commit was watched, and the last that did. */
interface RepairedFile {
  path: string;
  added: number;
  repair: string;
}

/** Finds controls: commits with no later fix or revert among their lines or next to them. */
export class QuietCommits {
  readonly #clone: Clone;
  readonly #untried = new Map<Commit, RepairedFile[]>();
  readonly #repairs = new Set<string>();
  readonly #now: number;

  /** `history` is newest first. */
  constructor(clone: Clone, history: readonly Commit[], isCandidate: (commit: Commit) => boolean) {
    this.#clone = clone;
    this.#now = history[0]?.time ?? 0;
    const laterRepairs = new Map<string, Commit[]>();
    for (const commit of history) {
      const { id, subject, files, time } = commit;
      if (isFix(subject) || isRevert(subject)) {
        this.#repairs.add(id);
        for (const { path } of files) laterRepairs.set(path, [...(laterRepairs.get(path) ?? []), commit]);
      } else if (isCandidate(commit) && files.some(({ added }) => added > 0)) {
        const repaired = files.flatMap((file) => {
          const repair = laterRepairs.get(file.path)?.find((later) => later.time <= time + WATCHED);
          return repair && file.added > 0 ? { ...file, repair: repair.id } : [];
        });
        this.#untried.set(commit, repaired);
      }
    }
  }

  /** A quiet commit of about this one's size. None is given twice. */
  async takeLike(flawed: Commit): Promise<Commit | undefined> {
    for (let tries = 0; tries < TRIES; tries++) {
      const commit = this.#nearest(flawed);
      if (!commit) break;
      const repaired = this.#untried.get(commit) ?? [];
      this.#untried.delete(commit);
      if (await this.#wasLeftAlone(commit, repaired)) return commit;
    }
    return undefined;
  }

  /** Those with few repaired files come first: they are likelier to be sound, and each such file costs a blame. */
  #nearest(flawed: Commit): Commit | undefined {
    let nearest: Commit | undefined;
    let least = Infinity;
    for (const [commit, repaired] of this.#untried) {
      const ratio = sizeRatio(commit, flawed);
      const doubts = repaired.length + (this.#now - commit.time < SETTLED ? 2 : 0);
      const distance = ratio + doubts * MAX_SIZE_RATIO;
      if (ratio > MAX_SIZE_RATIO || distance >= least) continue;
      nearest = commit;
      least = distance;
    }
    return nearest;
  }

  async #wasLeftAlone({ id }: Commit, repaired: readonly RepairedFile[]): Promise<boolean> {
    for (const { path, added, repair } of repaired) {
      const origins = await blame(this.#clone, path, [`${id}^..${repair}`]);
      const own = [...origins].filter(([, { commit }]) => commit === id).map(([line]) => line);
      if (own.length < added * MIN_SHARE_KEPT) return false;
      const neighbours = own.flatMap((line) => [origins.get(line - 1), origins.get(line + 1)]);
      if (neighbours.some((origin) => origin && !origin.isOlder && this.#repairs.has(origin.commit)))
        return false;
    }
    return true;
  }
}
