import { clip } from '../text.js';
import { type Block, field } from '../view/view.js';
import type { Proof } from './proof.js';
import { quoteValue } from './try-probe.js';

const MAX_PROBE_SHOWN = 6000;
const CONTROLS = { before: 'before this change', fix: 'with the fix' };

/** "expected 900, got 1000; before this change, 900" */
export function describeProof({ expected, observed, control }: Proof): string {
  const compared = observed.control === null ? '' : `; ${CONTROLS[control]}, ${quoteValue(observed.control)}`;
  return `expected ${quoteValue(expected)}, got ${quoteValue(observed.change)}${compared}`;
}

export function proofBlocks(proof: Proof | undefined): Block[] {
  if (!proof) return [];
  if (proof.result === 'inconclusive') return field('proof', 'Not proved', proof.reason, 'quiet');
  const isProved = proof.result === 'proved';
  return [
    ...field(
      'proof',
      isProved ? 'Proof' : 'Not reproduced',
      describeProof(proof),
      isProved ? 'bad' : 'quiet',
    ),
    ...field('proof', 'Probe', `${proof.path}, run with: ${proof.command}`, 'quiet'),
    { kind: 'verbatim', role: 'proof', text: clip(proof.content.trimEnd(), MAX_PROBE_SHOWN) },
  ];
}
