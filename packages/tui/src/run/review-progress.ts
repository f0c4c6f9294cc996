import type { FindingSeverity, Location, Proof, ReviewEvent, ReviewFinding } from '@refute/core';

type ProbeStart = Extract<ReviewEvent, { type: 'probe-start' }>;
type ProbeEnd = Extract<ReviewEvent, { type: 'probe-end' }>;

export const PROBE_SIDES: Record<ProbeStart['side'], string> = {
  change: 'this change',
  before: 'before it',
  fix: 'with the fix',
};

/** An objection, and once it is ruled on, the finding that it became. */
export interface LiveFinding {
  title: string;
  severity: FindingSeverity;
  location: Location;
  /** Whether it stood in the last review. */
  carried?: boolean;
  ruled?: ReviewFinding;
  /** By try, and in each by side, the latest word of its probe. */
  tries: Map<number, Map<ProbeStart['side'], ProbeStart | ProbeEnd>>;
  proof?: Proof;
}

/** The findings of a review that is under way. */
export class ReviewProgress {
  /** By key until they are ruled on, and then by id. */
  readonly #findings = new Map<string, LiveFinding>();

  get findings(): LiveFinding[] {
    return [...this.#findings.values()];
  }

  take(event: Exclude<ReviewEvent, { type: 'hunt-end' }>): void {
    if (event.type === 'objection') {
      const { key, title, severity, location, carried } = event;
      this.#findings.set(key, { title, severity, location, carried, tries: new Map() });
      return;
    }
    if (event.type === 'finding') {
      const { id, title, severity, location } = event.finding;
      const before = this.#findings.get(id) ?? { tries: new Map() };
      for (const key of event.keys) if (key !== id) this.#findings.delete(key);
      this.#findings.set(id, { ...before, title, severity, location, ruled: event.finding });
      return;
    }
    const finding = this.#findings.get(event.finding);
    if (!finding) return;
    if (event.type === 'proof') finding.proof = event.proof;
    else finding.tries.set(event.try, new Map(finding.tries.get(event.try)).set(event.side, event));
  }
}
