import { addUsage, type LLMClient, NO_USAGE, type RunEvent, type RunOptions } from '@refute/core';
import type { Subject } from '../items/item.js';
import { ARMS, type ArmModels, type ArmName, type Judgement } from './arms.js';
import type { CallLog } from './call-log.js';
import type { Call, Result } from './run-format.js';

interface RoleCall extends Call {
  role: string;
}

/** From the calls' own times, since a shared or resumed call answers at once. Refuters overlap; the rest follow. */
function latencyOf(
  calls: readonly RoleCall[],
  lenses: readonly string[],
  concurrency: number,
): number | null {
  if (calls.length === 0 || calls.some(({ ms }) => ms === null)) return null;
  const timeOf = (chosen: (role: string) => boolean): number =>
    calls.reduce((sum, { role, ms }) => sum + (chosen(role) ? (ms ?? 0) : 0), 0);
  const slowestRefuter = Math.max(0, ...lenses.map((lens) => timeOf((role) => role === lens)));
  const voting = Math.max(slowestRefuter, timeOf((role) => lenses.includes(role)) / concurrency);
  return Math.round(voting + timeOf((role) => !lenses.includes(role)));
}

/** One arm on one item, with what it would have cost alone. */
export async function judgeItem(
  log: CallLog,
  arm: ArmName,
  subject: Subject,
  options: ArmModels & RunOptions & { concurrency: number },
): Promise<Judgement & Pick<Result, 'usage' | 'estimated' | 'latencyMs'>> {
  const calls: RoleCall[] = [];
  let speaking = '';
  // Core announces a call just before it makes it.
  const onEvent = (event: RunEvent): void => {
    if (event.type === 'call-start') speaking = event.speaker.role;
  };
  const client: LLMClient = {
    async complete(request) {
      const role = speaking;
      const call = await log.answer(request);
      calls.push({ ...call, role });
      return { text: call.text };
    },
  };
  const judgement = await ARMS[arm](client, subject, { ...options, onEvent, stream: false });
  return {
    ...judgement,
    usage: calls.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
    estimated: calls.some(({ estimated }) => estimated),
    latencyMs: latencyOf(
      calls,
      judgement.votes.map(({ lens }) => lens),
      options.concurrency,
    ),
  };
}
