import { info } from '@actions/core';
import { RefuteError, toRefuteError } from '@refute/core';
import type { Environment } from '@refute/providers';
import { connectGitHub } from './github/client.js';
import { prepare } from './prepare.js';
import { annotate } from './publish/annotate.js';
import { postComments } from './publish/post-comments.js';
import { prepareSarifFile, saveResult } from './publish/save-result.js';
import { askPanel, checkPanel } from './review/ask-panel.js';
import { checkFindings, keepFindings } from './review/check-findings.js';
import { describeReview, unreviewed } from './review/result.js';
import type { Review, Setup } from './review/setup.js';
import { type Inputs, readInputs } from './step/inputs.js';
import { logLine, type Redact, warn } from './step/log.js';
import { type Change, noChange, readTrigger } from './step/trigger.js';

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

/** Rejects only where the step is set up wrongly. A review that fails has no verdict, and is published as that. */
async function runReview(inputs: Inputs, change: Change | undefined, setup: Setup): Promise<Review> {
  const noVerdict = (error: unknown): Review => unreviewed('inconclusive', toRefuteError(error));
  if (inputs.findings) return checkFindings(inputs.findings, change, setup).catch(noVerdict);
  if (!change) throw noChange();
  await checkPanel(setup);
  return askPanel(change, setup).catch(noVerdict);
}

/** Reviews and reports. Resolves to the reason why the step should fail, if it should. */
export async function runAction(env: Environment, redact: Redact): Promise<string | undefined> {
  const inputs = readInputs(env);
  const { change, withoutSecrets } = readTrigger();
  const github = connectGitHub(inputs.token);
  const notices = new Set<string>();
  const setup = await prepare(inputs, { env, github, onNotice: (text) => notices.add(redact(text)) });
  prepareSarifFile(inputs);
  if (!setup) {
    if (!withoutSecrets) throw new RefuteError('auth', NO_KEY);
    const skipped = describeReview(await skipReview(inputs), change, redact);
    await saveResult({ ...skipped, outcome: 'skipped' }, inputs, env);
    warn(NO_SECRETS);
    return undefined;
  }

  const result = describeReview(await runReview(inputs, change, setup), change, redact);
  const { status, problems } = result.view;
  info(logLine(result.headline));
  const noVerdict = `No verdict was reached. ${problems.join(' ') || result.headline}`;
  if (status === 'no-verdict') warn(noVerdict);
  else if (problems.length > 0) warn(`The review is incomplete. ${problems.join(' ')}`);
  // As one, since a step shows only ten warnings.
  if (notices.size > 0) warn([...notices].join(' '));
  await saveResult(result, inputs, env);
  const posted = change && (await postComments(github, change, result, inputs.commentId));
  if (!posted) annotate(result.objections, inputs.blocking && status === 'fail');

  if (!inputs.blocking || status === 'pass') return undefined;
  return status === 'fail' ? `${result.headline}. ${result.objections[0]?.text ?? ''}` : noVerdict;
}
