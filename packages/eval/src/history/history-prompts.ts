import { type LLMRequest, MockClient, runReview, runReviewer } from '@refute/core';
import { ONE_LINE_CHANGE, versionOf } from '../run/prompt-version.js';
import { AGENT_INSTRUCTIONS } from './agent-prompt.js';

/** Raises one objection and upholds it, so that refuters and examiner are all asked. */
function replyTo({ schema: { schema } }: LLMRequest): object {
  const { citation } = ONE_LINE_CHANGE;
  const ids = schema.properties?.rulings?.items?.properties?.id?.enum ?? [];
  const objection = { title: 'A bug.', explanation: 'Why.', trigger: 'When.', severity: 'major' };
  return {
    objections: [{ ...objection, confidence: 0.9, citation }],
    rulings: ids.map((id) => ({ id, rationale: 'Why.', verdict: 'upheld', citation })),
    leads: [],
  };
}

/** Names the prompts of the arms on commits by what they send. */
export async function historyPromptVersion(): Promise<string> {
  const client = new MockClient(replyTo);
  const { diff, workspace } = ONE_LINE_CHANGE;
  await runReview(client, diff, { workspace });
  await runReviewer(client, diff, { workspace, instructions: AGENT_INSTRUCTIONS });
  return versionOf(client.calls);
}
