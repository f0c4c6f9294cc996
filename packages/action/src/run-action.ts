import { info } from '@actions/core';
import { RefuteError, toRefuteError } from '@refute/core';
import type { Environment } from '@refute/providers';
import { chooseModels } from './choose-models.js';
import { connectGitHub } from './github/client.js';
import { type Inputs, readInputs } from './inputs.js';
import { logLine, warn } from './log.js';
import { annotate } from './publish/annotate.js';
import { postComments } from './publish/post-comments.js';
import { prepareSarifFile, saveResult } from './publish/save-result.js';
import { checkFindings, keepFindings } from './review/check-findings.js';
import { describeReview, type Review, unreviewed } from './review/result.js';
import { reviewChange } from './review/review-change.js';
import type { Redact } from './secrets.js';
import { noChange, readTrigger } from './trigger.js';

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

/** Reviews and reports. Resolves to the reason why the step should fail, if it should. */
export async function runAction(env: Environment, redact: Redact): Promise<string | undefined> {
  const inputs = await readInputs(env);
  const { change, withoutSecrets } = readTrigger();
  const choice = chooseModels(inputs, env);
  prepareSarifFile(inputs);
  if (!choice) {
    if (!withoutSecrets) throw new RefuteError('auth', NO_KEY);
    const skipped = describeReview(await skipReview(inputs), change, redact);
    await saveResult({ ...skipped, outcome: 'skipped' }, inputs, env);
    warn(NO_SECRETS);
    return undefined;
  }

  const github = connectGitHub(inputs.token);
  const job = { inputs, choice, github };
  let running: Promise<Review>;
  if (inputs.findings) running = checkFindings(inputs.findings, change, job);
  else if (change) running = reviewChange(change, job);
  else throw noChange();
  const review = await running.catch((error) => unreviewed('inconclusive', toRefuteError(error)));

  const result = describeReview(review, change, redact);
  const { status, problems } = result.view;
  info(logLine(result.headline));
  const noVerdict = `No verdict was reached. ${problems.join(' ') || result.headline}`;
  if (status === 'no-verdict') warn(noVerdict);
  else if (problems.length > 0) warn(`The review is incomplete. ${problems.join(' ')}`);
  await saveResult(result, inputs, env);
  const posted = change && (await postComments(github, change, result, inputs.commentId));
  if (!posted) annotate(result.objections, inputs.blocking && status === 'fail');

  if (!inputs.blocking || status === 'pass') return undefined;
  return status === 'fail' ? `${result.headline}. ${result.objections[0]?.text ?? ''}` : noVerdict;
}
