import type { Ruling } from '../run/statements.js';
import { checkCitation, type Evidence } from './citation.js';
import type { Lead, RulingDetails, RulingsReply } from './rulings.js';

export interface RulingRules {
  evidence: Evidence;
  /** Verdicts that count only with a checked citation; without one the item is unresolved. */
  needsCitation: ReadonlyArray<Ruling['verdict']>;
  /** The ids of items whose code is gone, so that no ruling on them could cite it. */
  uncitable?: readonly string[];
  wantsLeads?: boolean;
}

/** Collects one conversation's rulings as they come, so that a failed repair loses none. */
export class RulingCollector {
  readonly rulings = new Map<string, Ruling>();
  readonly details = new Map<string, RulingDetails>();
  readonly leads = new Map<string, Lead>();
  readonly #unproven = new Set<string>();
  readonly #rules: RulingRules;

  constructor(rules: RulingRules) {
    this.#rules = rules;
  }

  async record({ rulings, leads }: RulingsReply): Promise<void> {
    const { evidence, needsCitation, uncitable = [], wantsLeads } = this.#rules;
    for (const { id, verdict, rationale, citation: claimed, ...details } of rulings) {
      const citation = await checkCitation(claimed, evidence, { afterChange: verdict === 'overruled' });
      if (citation || !needsCitation.includes(verdict) || uncitable.includes(id)) {
        this.#unproven.delete(id);
        this.rulings.set(id, { verdict, rationale, citation });
        this.details.set(id, details);
        continue;
      }
      this.#unproven.add(id);
      // A ruling that does not count cannot lower a severity either.
      this.details.set(id, { sameAs: details.sameAs });
      const lack = claimed ? 'the code that it quoted is not there' : 'it cited no code';
      this.rulings.set(id, {
        verdict: 'unresolved',
        rationale: `The examiner would have ${verdict} it, but ${lack}: ${rationale}`,
        citation: null,
      });
    }
    if (wantsLeads) for (const lead of leads) this.leads.set(lead.title, lead);
  }

  /** What a repair turn could mend. */
  shortcomings(ids: readonly string[]): string {
    const skipped = ids.filter((id) => !this.rulings.has(id));
    return [
      skipped.length > 0 && `there is no ruling on ${skipped.join(', ')}`,
      this.#unproven.size > 0 &&
        `the ruling on ${[...this.#unproven].join(', ')} needs a citation whose quote is in the named file as it now stands; copy one exactly, or rule "unresolved"`,
    ]
      .filter(Boolean)
      .join(', and ');
  }
}
