import { objectsOf, textOf } from '../../../json.js';
import { inputError } from '../../input-text.js';
import { readEntry } from '../fields.js';
import { dig, type JsonFormat, locationOf } from '../format.js';
import { parsePlace } from '../place.js';

/** The findings that stand in a report of `refute verify` or `refute spar`. */
export const refuteReport: JsonFormat = {
  name: 'refute',
  read(report) {
    const command = dig(report, 'command');
    const findings = dig(report, 'findings');
    if (!dig(report, 'schemaVersion') || !/^(verify|spar|panel)$/.test(textOf(command))) return undefined;
    if (dig(report, 'schemaVersion') !== 1 || !Array.isArray(findings)) {
      throw inputError('This report holds no findings that refute can read. Give one from verify or spar.');
    }
    if (command === 'spar') {
      return findings.map((entry) => ({ ...readEntry(entry), original: dig(entry, 'original') ?? entry }));
    }
    const standing = findings
      .filter((entry) => dig(entry, 'verdict') !== 'REFUTER-REFUTED')
      .map((entry) => {
        const place = parsePlace(textOf(dig(entry, 'original_location')));
        return {
          title: textOf(dig(entry, 'original_title')),
          description: textOf(dig(entry, 'description')),
          location:
            locationOf(dig(entry, 'location', 'file'), dig(entry, 'location', 'line')) ?? place.location,
          quote: place.quote,
          severity: textOf(dig(entry, 'severity')),
          rule: textOf(dig(entry, 'rule')),
          original: dig(entry, 'original') ?? entry,
        };
      });
    const leads = objectsOf(dig(report, 'leads')).filter((lead) => lead.verified === true);
    return [...standing, ...leads.map(readEntry)];
  },
};
