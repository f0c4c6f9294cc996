import { excerptAt } from '../evidence/excerpt.js';
import type { Lead } from '../evidence/rulings.js';
import type { Run } from '../run/run.js';
import type { Vote } from '../run/statements.js';
import { summarizeTarget, type Target } from '../targets/target.js';
import { aggregateVotes, type Policy, tallyVotes } from './aggregate-votes.js';
import { castVote } from './cast-vote.js';
import { crossExamine } from './cross-examine.js';
import type { PanelOptions, Seat } from './panel-options.js';
import type { PanelResult } from './panel-report.js';
import { panelEntry } from './panel-view.js';
import { refuterPrompts } from './refuter-prompt.js';
import { standingObjections, upholding } from './vote.js';

/** A model is a poor judge of its own objection. */
function defaultExaminer(votes: readonly Vote[], { models = [] }: PanelOptions): string {
  const author = standingObjections(votes)[0]?.model ?? '';
  const failing = new Set(votes.filter(({ status }) => status === 'error').map(({ model }) => model));
  const others = models.filter((model) => model !== author);
  return others.find((model) => !failing.has(model)) ?? author;
}

/** One target's way through the panel: blind votes, then cross-examination if it could matter. */
export async function judgeTarget(
  run: Run,
  target: Target,
  index: number,
  seats: readonly Seat[],
  options: PanelOptions,
): Promise<PanelResult> {
  const { workspace, threshold, calibration, skepticPrior = true } = options;
  const policy: Policy = { threshold, calibration, isDiff: target.kind === 'diff' };
  const evidence = { workspace, changes: target.wholeChange ?? target.changes };
  const seated = seats.map(({ lens, model }) => ({ lens, speaker: { target: index, role: lens.id, model } }));
  run.emit({
    type: 'target-start',
    target: index,
    title: target.title,
    seats: seated.map(({ speaker }) => speaker),
    tally: tallyVotes([], policy, seats.length),
  });

  const excerpt = workspace && (await excerptAt(workspace, target));
  const promptFor = refuterPrompts(target, {
    skepticPrior,
    code: excerpt?.code,
    hasRepository: workspace !== undefined,
  });
  const arrived: Vote[] = [];
  let votes = await Promise.all(
    seated.map(async ({ lens, speaker }) => {
      const vote = await castVote(run, speaker, promptFor(lens), evidence);
      arrived.push(vote);
      run.emit({
        type: 'vote',
        target: index,
        lens: lens.id,
        vote,
        tally: tallyVotes(arrived, policy, seats.length),
      });
      return vote;
    }),
  );

  let leads: Lead[] = [];
  const ifAllUpheld = aggregateVotes(
    upholding(votes, () => true),
    policy,
  );
  if (options.examine && ifAllUpheld.outcome === 'refuted' && ifAllUpheld.killShot !== null) {
    const examiner = {
      target: index,
      role: 'examiner',
      model: options.examiner ?? defaultExaminer(votes, options),
    };
    ({ votes, leads } = await crossExamine(run, examiner, { target, votes, evidence }));
    const tally = tallyVotes(votes, policy);
    for (const { lens, ruling } of votes)
      if (ruling) run.emit({ type: 'ruling', target: index, lens, ruling, tally });
  }

  const result = {
    target: summarizeTarget(target),
    ...aggregateVotes(votes, policy),
    votes,
    ...(leads.length > 0 && { leads }),
  };
  run.emit({ type: 'target-end', target: index, entry: panelEntry(result), result });
  return result;
}
