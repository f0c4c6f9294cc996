import { resolve, sep } from 'node:path';
import { count, RefuteError } from '@refute/core';
import type { Settings } from '@refute/jobs';
import { namedModels, prepareFile, printNotice, writeOutput } from '@refute/providers';
import { Clone } from '../clones/clone.js';
import { toJsonLines } from '../items/records.js';
import { type Bounds, findRegressions } from '../mine/find-regressions.js';
import { listCommits, readHistory } from '../mine/read-history.js';
import { keepBugs } from './label.js';
import { withProgress } from './with-progress.js';

/** `owner/name`, from the end of the origin's address or else of the folder's path. */
async function nameRepository(clone: Clone, dir: string): Promise<string> {
  const origin = await clone.tryGit(['config', '--get', 'remote.origin.url']);
  const hosted = /^(?:\w+:\/\/[^/]+\/|[^/]+:)(?:.+\/)?([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(
    origin?.trim() ?? '',
  );
  const folder = resolve(dir).startsWith(clone.dir + sep) ? clone.dir : resolve(dir);
  return hosted?.[1] ?? folder.split(sep).filter(Boolean).slice(-2).join('/');
}

export async function mine(dir: string, flags: Bounds & Settings): Promise<void> {
  const { output = '-', since, minLines, maxLines } = flags;
  if (minLines > maxLines) throw new RefuteError('input', '--min-lines is above --max-lines.');
  const clone = await Clone.open(dir);
  if (!clone) throw new RefuteError('input', `${dir} is not in a git repository. Name a clone to mine.`);
  await clone.requireWholeHistory();
  const file = output === '-' ? undefined : prepareFile(output);

  const ids = await listCommits(clone, since);
  const { commits, unreadable } = await withProgress('Reading commits', ids.length, (advance) =>
    readHistory(clone, ids, advance),
  );
  if (unreadable > 0) printNotice(`Left out ${count(unreadable, 'commit')} whose files the clone lacks.`);
  const { regressions, quiet } = await findRegressions(clone, commits, flags, withProgress);
  const repo = await nameRepository(clone, dir);
  const traced = regressions.map(({ commit, fix, ...place }) => ({
    repo,
    commit: commit.id,
    label: 'flawed',
    fix: fix.id,
    ...place,
  }));
  const isLabelled = namedModels(flags).length > 0 && traced.length > 0;
  const flawed = isLabelled ? await keepBugs(traced, () => clone, flags) : traced;
  if (flawed.length === 0) {
    throw new RefuteError(
      'input',
      `No regression was found in ${count(ids.length, 'commit')}. Widen --since, --until, --max-lines or --max-fix-lines. A fix is known by "fix", "bug" or "regression" in its subject.`,
    );
  }

  const kept = new Set(flawed.map(({ commit }) => commit));
  const sound = await withProgress('Finding quiet commits', flawed.length, async (advance) => {
    const controls = [];
    for (const { commit } of regressions.filter(({ commit }) => kept.has(commit.id))) {
      const control = await quiet.takeLike(commit);
      if (control) controls.push({ repo, commit: control.id, label: 'sound' });
      advance();
    }
    return controls;
  });
  writeOutput(toJsonLines([...flawed, ...sound]), { file });
  printNotice(
    `Found ${count(flawed.length, 'flawed commit')} and ${count(sound.length, 'quiet one')} in ${count(ids.length, 'commit')}.`,
  );
  if (!isLabelled)
    printNotice(
      'Not every fix mends a bug. Name a model with -m, or run refute-eval label, to drop those that do not.',
    );
}
