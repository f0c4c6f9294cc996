import {
  type Citation,
  LENSES,
  type LLMRequest,
  MockClient,
  memoryWorkspace,
  runPanel,
  type Workspace,
} from '@refute/core';
import { fingerprint } from '../fingerprint.js';
import { type Item, subjectOf } from '../items/item.js';
import { ARM_NAMES, ARMS, needsFindings } from './arms.js';

const CODE = 'const answer = 42;';
const CITED = { file: 'a.js', line: 1, quote: CODE };
const files = { 'a.js': `${CODE}\n` };
const diff = `--- /dev/null\n+++ b/a.js\n@@ -0,0 +1 @@\n+${CODE}\n`;
export const ONE_LINE_CHANGE: { diff: string; citation: Citation; workspace: Workspace } = {
  diff,
  citation: CITED,
  workspace: memoryWorkspace(files),
};
const PROBES: Array<Omit<Item, 'id' | 'label'>> = [
  { claim: 'A claim.' },
  { diff },
  { finding: 'A finding.', location: { file: 'a.js', line: 1 }, files },
  { finding: 'A finding.', location: { file: 'gone.js', line: 1 }, files },
];

/** One reply that fits every schema, so that each protocol goes on to its next prompt. */
function replyTo(
  { schema: { name, schema } }: LLMRequest,
  against: boolean,
  citation: object | null,
): object {
  const idsOf = (field: string): readonly string[] =>
    schema.properties?.[field]?.items?.properties?.id?.enum ?? [];
  const verdict = against ? 'overruled' : 'upheld';
  return {
    explanation: 'Why.',
    severity: 'fatal',
    refuted: true,
    confidence: 0.9,
    citation: name === 'verdict' && !against ? CITED : citation,
    verdict: against ? 'REFUTED' : 'UPHELD',
    rulings: idsOf('rulings').map((id) => ({ id, rationale: 'Why.', verdict, citation })),
    leads: [{ title: 'A lead.', description: 'Why.', citation: CITED }],
    audit: idsOf('audit').map((id) => ({ id, risk: 'LOW', verdict: 'GENUINE' })),
  };
}

const LOOKUPS = [
  { action: 'read', path: 'a.js' },
  { action: 'search', query: 'answer' },
  { action: 'list', path: '.' },
];

/** Between them these draw out the repairs, the complaints about citations and the look-up turns. */
const SCRIPTS: Array<(request: LLMRequest) => object | string> = [
  () => 'No JSON.',
  (request) => replyTo(request, false, CITED),
  (request) => replyTo(request, true, CITED),
  (request) => replyTo(request, true, null),
  (request) => replyTo(request, true, { ...CITED, quote: 'not in the file' }),
  (request) => ({ ...replyTo(request, false, null), rulings: [] }),
  (request) => ({ ...replyTo(request, false, null), rulings: [], lookups: LOOKUPS }),
];

/** Everything that the arms send to scripted models about some fixed items. */
export async function probeRequests(): Promise<LLMRequest[]> {
  const clients = SCRIPTS.map((script) => new MockClient(script));
  for (const client of clients) {
    for (const probe of PROBES) {
      const subject = subjectOf({ id: 'probe', label: 'sound', ...probe });
      await runPanel(client, subject.target, { lenses: LENSES });
      for (const arm of ARM_NAMES.filter((name) => subject.finding || !needsFindings(name))) {
        await ARMS[arm](client, subject, { model: 'a', models: ['a', 'b'] });
      }
    }
  }
  return clients.flatMap(({ calls }) => calls);
}

/** Names the prompts by what they send, so it changes with them and nobody has to remember to raise it. */
export function versionOf(requests: readonly LLMRequest[]): string {
  const sent = requests.map(({ messages, schema }) => JSON.stringify([messages, schema]));
  return fingerprint([...new Set(sent)].sort()).slice(0, 12);
}

export const promptVersion = async (): Promise<string> => versionOf(await probeRequests());
