import { info } from '@actions/core';
import { RefuteError, toRefuteError } from '@refute/core';
import type { Environment } from '@refute/providers';
import { secretKeys } from './choose-models.js';
import { connectGitHub, explain, GitHubError } from './github/client.js';
import { type PullComments, pullComments } from './github/pull-comments.js';
import { type PullMemory, pullMemory } from './memory/pull-memory.js';
import { prepare, type Surroundings } from './prepare.js';
import { annotate } from './publish/annotate.js';
import { postComments } from './publish/post-comments.js';
import { prepareSarifFile, saveResult } from './publish/save-result.js';
import { askPanel, checkPanel } from './review/ask-panel.js';
import { checkFindings, keepFindings } from './review/check-findings.js';
import { checkReview, findBugs } from './review/find-bugs.js';
import { describeReview, unreviewed } from './review/result.js';
import type { Review, Setup } from './review/setup.js';
import { type Inputs, readInputs } from './step/inputs.js';
import { logLine, type Redact, warn } from './step/log.js';
import { noChange, type Revision, readTrigger } from './step/trigger.js';

const NO_KEY =
  'There is no API key. Give api-key from a secret, and check that the secret exists. For a server that needs no key, give "none".';
const NO_SECRETS =
  "Not reviewed: there is no API key. GitHub keeps secrets from a fork's or Dependabot's pull request.";

async function skipReview({ findings }: Inputs): Promise<Review> {
  const reason = new RefuteError('auth', NO_SECRETS);
  const nothing = unreviewed('skipped', reason);
  // The step that makes the findings may have lacked its own secrets.
  return findings ? keepFindings(findings, reason).catch(() => nothing) : nothing;
}

interface Run extends Surroundings {
  inputs: Inputs;
  revision?: Revision;
  comments?: PullComments;
  redact: Redact;
}

function openMemory({ inputs, comments, redact, onNotice }: Run, { context }: Setup): PullMemory | undefined {
  const secret = inputs.memoryKey || secretKeys(context.env);
  if (comments && secret) return pullMemory(comments, { secret, redact, onNotice });
  if (comments) onNotice('Every push is reviewed whole, since no secret can sign a memory. Give memory-key.');
  return undefined;
}

const withoutVerdict = (error: unknown): Review => unreviewed('inconclusive', toRefuteError(error));

/** Undefined without a key. Rejects where the step is set up wrongly; a review that fails later has no verdict. */
async function runReview(run: Run): Promise<Review | undefined> {
  const { inputs, revision } = run;
  const setup = await prepare(inputs, revision, run);
  if (!setup) return undefined;
  if (inputs.findings) return checkFindings(inputs.findings, revision, setup).catch(withoutVerdict);
  if (!revision) throw noChange();
  if (inputs.command === 'panel') {
    await checkPanel(setup);
    return askPanel(revision, setup).catch(withoutVerdict);
  }
  await checkReview(setup);
  return findBugs(revision, setup, openMemory(run, setup)).catch(withoutVerdict);
}

function unlessGitHubFailed(error: unknown): Review {
  if (!(error instanceof GitHubError)) throw error;
  const reason = `The base's settings could not be read. ${explain(error, '"contents: read"')}`;
  return withoutVerdict(new RefuteError(error.code, reason));
}

/** Reviews and reports. Resolves to the reason why the step should fail, if it should. */
export async function runAction(env: Environment, redact: Redact): Promise<string | undefined> {
  const inputs = readInputs(env);
  const { revision, withoutSecrets } = readTrigger();
  prepareSarifFile(inputs);
  const github = connectGitHub(inputs.token);
  const comments = revision?.pull ? pullComments(github, revision.pull, inputs.commentId) : undefined;
  const notices = new Set<string>();
  const onNotice = (text: string): void => void notices.add(redact(text));
  const review = await runReview({ inputs, revision, env, github, comments, redact, onNotice }).catch(
    unlessGitHubFailed,
  );
  if (!review) {
    if (!withoutSecrets) throw new RefuteError('auth', NO_KEY);
    const skipped = describeReview(await skipReview(inputs), revision, redact);
    await saveResult({ ...skipped, outcome: 'skipped' }, inputs, env);
    warn(NO_SECRETS);
    return undefined;
  }

  const result = describeReview(review, revision, redact, [...notices]);
  const { status, problems } = result.view;
  info(logLine(result.headline));
  const noVerdict = `No verdict was reached. ${problems.join(' ') || result.headline}`;
  if (status === 'no-verdict') warn(noVerdict);
  else if (problems.length > 0) warn(`The review is incomplete. ${problems.join(' ')}`);
  // As one, since a step shows only ten warnings.
  if (notices.size > 0) warn([...notices].join(' '));
  await saveResult(result, inputs, env);
  const posted = revision && comments && (await postComments(comments, revision.head, result));
  if (!posted) annotate(result.objections, inputs.blocking && status === 'fail');

  if (!inputs.blocking || status === 'pass') return undefined;
  return status === 'fail' ? `${result.headline}. ${result.objections[0]?.text ?? ''}` : noVerdict;
}
