import { oneLine } from '../text.js';
import type { Proof } from './proof.js';
import type { ProbeRun, ProbeSide } from './sandbox.js';

export type Control = Exclude<ProbeSide, { kind: 'change' }>;

export interface Trial extends Pick<Proof, 'result' | 'control' | 'observed' | 'reason'> {
  /** Set where another probe could do better: what this one printed. */
  retryWith?: string;
}

const CONTROL_NAMES = { before: 'before the change', fix: 'with the fix' };

export const quoteValue = (value: string | null): string =>
  value === null ? 'nothing' : oneLine(value, 200);

/** Runs one probe on the change and then on a control. `proved` here still awaits the examiner. */
export async function tryProbe(
  runOn: (side: ProbeSide) => Promise<ProbeRun>,
  { expected, predicted }: Pick<Proof, 'expected' | 'predicted'>,
  controls: readonly Control[],
): Promise<Trial> {
  const trial: Trial = {
    result: 'inconclusive',
    control: controls[0]?.kind ?? 'before',
    observed: { change: null, control: null },
    reason: '',
  };
  const hit = (limit: string): Trial => ({ ...trial, reason: `The probe hit the limit on ${limit}.` });

  const change = await runOn({ kind: 'change' });
  if (change.limit) return hit(change.limit);
  trial.observed.change = change.observed;
  if (change.observed === expected)
    return { ...trial, result: 'not-reproduced', reason: 'The probe saw what correct code would show.' };
  if (change.observed !== predicted) {
    const surprise = change.observed === null ? '' : ', which is neither expected nor predicted';
    const reason = `The probe wrote ${quoteValue(change.observed)}${surprise}.`;
    return { ...trial, reason, retryWith: change.output };
  }

  let output = '';
  for (const side of controls) {
    const control = await runOn(side);
    if (control.limit) return hit(control.limit);
    trial.control = side.kind;
    trial.observed.control = control.observed;
    trial.reason = `The probe wrote ${quoteValue(control.observed)} ${CONTROL_NAMES[side.kind]}, not what was expected.`;
    // The control ran the probe, and has the same fault: another control must not talk that away.
    if (control.observed === predicted) return trial;
    output = control.output;
    if (control.observed !== expected) continue;

    const again = [await runOn({ kind: 'change' }), await runOn(side)];
    const limit = again.find((each) => each.limit)?.limit;
    if (limit) return hit(limit);
    const isSteady = again[0]?.observed === predicted && again[1]?.observed === expected;
    return isSteady
      ? { ...trial, result: 'proved', reason: '' }
      : { ...trial, reason: 'The probe wrote something else when it was run again.' };
  }
  return { ...trial, retryWith: output };
}
