import { resolve, sep } from 'node:path';
import { count, mapConcurrently, oneLine, RefuteError, toRefuteError } from '@refute/core';
import type { Settings } from '@refute/jobs';
import {
  namedModels,
  openProgressBar,
  prepareFile,
  printNotice,
  resolveModels,
  writeOutput,
} from '@refute/providers';
import { Clone } from '../clones/clone.js';
import { type Bounds, findRegressions, type WithProgress } from '../mine/find-regressions.js';
import { labelRegression } from '../mine/label-regression.js';
import { listCommits, readHistory } from '../mine/read-history.js';
import type { Regression } from '../mine/trace-fix.js';
import { endsRun } from '../run/work-through.js';
import { onModels } from './on-models.js';

interface MineFlags extends Bounds, Settings {
  output?: string;
}

type Labelled = Regression & { bug?: string; labelledBy?: string };

const withProgress: WithProgress = (label, total, work) => {
  const bar = openProgressBar({ label, total });
  let done = 0;
  const advance = (steps = 1): void => {
    done += steps;
    bar.update(done);
  };
  return work(advance).finally(() => bar.stop());
};

/** `owner/name`, from the end of the origin's address or else of the folder's path. */
async function nameRepository(clone: Clone, dir: string): Promise<string> {
  const origin = await clone.tryGit(['config', '--get', 'remote.origin.url']);
  const hosted = /^(?:\w+:\/\/[^/]+\/|[^/]+:)(?:.+\/)?([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(
    origin?.trim() ?? '',
  );
  const folder = resolve(dir).startsWith(clone.dir + sep) ? clone.dir : resolve(dir);
  return hosted?.[1] ?? folder.split(sep).filter(Boolean).slice(-2).join('/');
}

/** Those that a model takes for bugs, in its words. */
async function keepBugs(clone: Clone, regressions: Regression[], flags: MineFlags): Promise<Labelled[]> {
  const [model = ''] = resolveModels(namedModels(flags), process.env);
  const failures: RefuteError[] = [];
  const kept = await onModels([model], flags, ({ client }, signal) =>
    withProgress('Labelling', regressions.length, (advance) =>
      mapConcurrently(regressions, flags.concurrency ?? 16, async (regression) => {
        if (failures.some(({ code }) => endsRun(code) && code !== 'pending')) return [];
        const bug = await labelRegression(client, clone, regression, { model, signal }).catch((error) => {
          failures.push(toRefuteError(error));
        });
        advance();
        return bug ? { ...regression, bug, labelledBy: model } : [];
      }),
    ),
  );
  const stop = failures.find(({ code }) => endsRun(code));
  if (stop ?? failures.length === regressions.length) throw stop ?? failures[0];
  if (failures[0]) {
    printNotice(
      `Left out ${count(failures.length, 'pair')} on which the call failed: ${oneLine(failures[0].message)}`,
    );
  }
  const bugs = kept.flat();
  printNotice(
    `${model} took ${bugs.length} of ${count(regressions.length, 'pair')} for bugs. These are model-labelled.`,
  );
  return bugs;
}

export async function mine(dir: string, flags: MineFlags): Promise<void> {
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
  const isLabelled = namedModels(flags).length > 0 && regressions.length > 0;
  const flawed: Labelled[] = isLabelled ? await keepBugs(clone, regressions, flags) : regressions;
  if (flawed.length === 0) {
    throw new RefuteError(
      'input',
      `No regression was found in ${count(ids.length, 'commit')}. Widen --since, --until, --max-lines or --max-fix-lines. A fix is known by "fix", "bug" or "regression" in its subject.`,
    );
  }

  const repo = await nameRepository(clone, dir);
  const sound = await withProgress('Finding quiet commits', flawed.length, async (advance) => {
    const controls = [];
    for (const { commit } of flawed) {
      controls.push(await quiet.takeLike(commit));
      advance();
    }
    return controls.filter((commit) => commit !== undefined);
  });
  const items = [
    ...flawed.map(({ commit, fix, ...bug }) => ({
      repo,
      commit: commit.id,
      label: 'flawed',
      fix: fix.id,
      ...bug,
    })),
    ...sound.map(({ id }) => ({ repo, commit: id, label: 'sound' })),
  ];
  const text = items.map((item) => `${JSON.stringify(item)}\n`).join('');
  writeOutput(text, { file });
  printNotice(
    `Found ${count(flawed.length, 'flawed commit')} and ${count(sound.length, 'quiet one')} in ${count(ids.length, 'commit')}.`,
  );
  if (!isLabelled) printNotice('Not every fix mends a bug. Name a model with -m to drop those that do not.');
}
