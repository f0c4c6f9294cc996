import { count, mapConcurrently, oneLine, RefuteError, toRefuteError } from '@refute/core';
import type { Settings } from '@refute/jobs';
import { namedModels, prepareFile, printNotice, resolveModels, writeOutput } from '@refute/providers';
import type { Clone } from '../clones/clone.js';
import { findClones } from '../clones/find-clones.js';
import { checkCommitItems } from '../items/commit-items.js';
import { readDataset } from '../items/read-dataset.js';
import { toJsonLines } from '../items/records.js';
import { labelRegression, type MendedCommit } from '../mine/label-regression.js';
import { endsRun } from '../run/work-through.js';
import { onModels } from './on-models.js';
import { withProgress } from './with-progress.js';

/** Those that a model takes for bugs, with the bug in its words. */
export async function keepBugs<Item extends MendedCommit>(
  items: readonly Item[],
  cloneOf: (item: Item) => Clone,
  flags: Settings,
): Promise<Item[]> {
  const [model = ''] = resolveModels(namedModels(flags), process.env);
  const failures: RefuteError[] = [];
  const kept = await onModels([model], flags, ({ client }, signal) =>
    withProgress('Labelling', items.length, (advance) =>
      mapConcurrently(items, flags.concurrency ?? 16, async (item) => {
        // A batch wants every pending call.
        if (failures.some(({ code }) => endsRun(code) && code !== 'pending')) return [];
        const bug = await labelRegression(client, cloneOf(item), item, { model, signal }).catch((error) => {
          failures.push(toRefuteError(error));
        });
        advance();
        return bug ? [{ ...item, bug, labelledBy: model }] : [];
      }),
    ),
  );
  const stop = failures.find(({ code }) => endsRun(code));
  if (stop ?? failures.length === items.length) throw stop ?? failures[0];
  if (failures[0]) {
    printNotice(
      `Left out ${count(failures.length, 'pair')} on which the call failed: ${oneLine(failures[0].message)}`,
    );
  }
  const bugs = kept.flat();
  printNotice(
    `${model} took ${bugs.length} of ${count(items.length, 'pair')} for bugs. These are model-labelled.`,
  );
  return bugs;
}

export async function label(name: string, flags: Settings & { repos?: string }): Promise<void> {
  const { output = '-', repos } = flags;
  const items = checkCommitItems(await readDataset(name), 'all');
  const unlabelled = items.flatMap(({ fix, ...item }) =>
    fix && item.label === 'flawed' && !item.bug ? { ...item, fix } : [],
  );
  if (unlabelled.length === 0) {
    throw new RefuteError(
      'input',
      `${name} has no flawed item with a "fix" and no "bug", so there is nothing to label.`,
    );
  }
  const file = output === '-' ? undefined : prepareFile(output);
  const clones = await findClones(unlabelled, repos);
  const bugs = await keepBugs(unlabelled, ({ repo }) => clones.get(repo) as Clone, flags);
  const asked = new Set(unlabelled.map(({ id }) => id));
  writeOutput(toJsonLines([...bugs, ...items.filter(({ id }) => !asked.has(id))]), { file });
}
