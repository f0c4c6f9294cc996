import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { cleanEnv, gitRepo, scratchDir } from '../scratch.js';

const STATUSES = { A: 'added', D: 'removed', M: 'modified', R: 'renamed' };
/** GitHub gives neither a patch nor counts for a huge file. */
const LONGEST_PATCH_LINES = 3000;

/** Git's hunk headers, read without the code under test. */
function hunksOf(patch = '') {
  return [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].map(
    ([, oldStart, oldCount = 1, newStart, newCount = 1]) => ({
      LEFT: { start: Number(oldStart), count: Number(oldCount) },
      RIGHT: { start: Number(newStart), count: Number(newCount) },
    }),
  );
}

function listedFile([, oldBlob, newBlob, status, first, second], section) {
  const filename = second ?? first;
  const start = section.indexOf('\n@@ ');
  const lines = start < 0 ? [] : section.slice(start + 1, -1).split('\n');
  const shown = lines.length > LONGEST_PATCH_LINES ? [] : lines;
  const [additions, deletions] = ['+', '-'].map((sign) => shown.filter((line) => line[0] === sign).length);
  return {
    sha: status === 'D' ? oldBlob : newBlob,
    filename,
    ...(second && { previous_filename: first }),
    status: STATUSES[status],
    additions,
    deletions,
    changes: additions + deletions,
    ...(shown.length > 0 && { patch: shown.join('\n') }),
  };
}

/** A real repository with `base` on main, and a branch that `push` adds commits to. A file of null is deleted. */
export function pullRequest(baseFiles) {
  const { dir, git, commit } = gitRepo(baseFiles);
  const tip = () => git('rev-parse', 'HEAD').trim();
  let base = tip();
  const commits = [];
  const lists = new Map();
  git('checkout', '-q', '-b', 'topic');

  const diff = (head) => git('diff', '-M', '-l0', base, head);

  function files(head) {
    if (!lists.has(head)) {
      const raw = git('diff', '-M', '-l0', '--raw', '-z', '--no-abbrev', base, head);
      const entries = raw.matchAll(/:\d+ \d+ (\w+) (\w+) ([A-Z])\d*\0([^\0]+)\0(?:([^:\0][^\0]*)\0)?/g);
      const sections = diff(head).split(/^(?=diff --git )/m);
      lists.set(
        head,
        [...entries].map((entry, index) => listedFile(entry, sections[index])),
      );
    }
    return lists.get(head);
  }

  function clone(branch, depth) {
    const folder = join(scratchDir(), 'shop');
    git('clone', '-q', `--depth=${depth}`, `--branch=${branch}`, `file://${dir}`, folder);
    return folder;
  }

  return {
    get base() {
      return base;
    },
    commits,
    get head() {
      return commits.at(-1);
    },
    diff,
    files,
    push(changes) {
      const entries = Object.entries(changes);
      for (const [path, content] of entries) if (content === null) git('rm', '-q', path);
      commit(Object.fromEntries(entries.filter(([, content]) => content !== null)));
      commits.push(tip());
    },
    /** Lands these files on main, and rebases the branch onto it. */
    rebase(landed) {
      git('checkout', '-q', 'main');
      commit(landed);
      base = tip();
      git('rebase', '-q', '--reapply-cherry-picks', 'main', 'topic');
      commits.push(tip());
    },
    blob: (sha) => execFileSync('git', ['cat-file', 'blob', sha], { cwd: dir, env: cleanEnv() }),
    tree: (sha, recursive) =>
      [
        ...git('ls-tree', ...(recursive ? ['-r', '-t'] : []), '-z', sha).matchAll(
          /(\d+) (\w+) (\w+)\t([^\0]+)\0/g,
        ),
      ].map(([, mode, type, blob, path]) => ({ mode, type, sha: blob, path })),
    /** Whether a review comment may go there: both of its ends lie in one hunk. */
    isInHunk(head, { path, line, side = 'RIGHT', start_line = line }) {
      const { patch } = files(head).find(({ filename }) => filename === path) ?? {};
      return hunksOf(patch).some(
        ({ [side]: { start, count } }) => start <= start_line && start_line <= line && line < start + count,
      );
    },
    /** Where a commented line has moved to by now, or null once it has changed. */
    lineNow({ original_commit_id, path, original_line: line, side }) {
      if (side === 'LEFT') return line;
      let moved = line;
      for (const { LEFT, RIGHT } of hunksOf(git('diff', '-U0', original_commit_id, 'topic', '--', path))) {
        if (line >= LEFT.start && line < LEFT.start + LEFT.count) return null;
        if (line > LEFT.start) moved += RIGHT.count - LEFT.count;
      }
      return moved;
    },
    /** What actions/checkout leaves on pull_request: a shallow clone, at the merge of the branch into main. */
    checkout(depth = 2) {
      const merge = git('commit-tree', 'topic^{tree}', '-p', base, '-p', 'topic', '-m', 'merge').trim();
      git('branch', '-f', 'merge', merge);
      return clone('merge', depth);
    },
    /** What it leaves on pull_request_target: main alone. */
    checkoutBase: () => clone('main', 1),
  };
}
