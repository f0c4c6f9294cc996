import { objectsOf, textOf } from '../../../json.js';
import { inputError } from '../../input-text.js';
import { readEntry } from '../fields.js';
import { dig, type JsonFormat } from '../format.js';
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
        const original = dig(entry, 'original') ?? entry;
        const read = readEntry(original);
        const { location, quote = read.quote } = parsePlace(textOf(dig(entry, 'original_location')));
        const title = textOf(dig(entry, 'original_title'));
        const [, ...rest] = (read.title ?? '').split('\n');
        const description = [...rest, read.description].join('\n');
        return { ...read, title, description, location: location ?? read.location, quote, original };
      });
    const leads = objectsOf(dig(report, 'leads')).filter((lead) => lead.verified === true);
    return [...standing, ...leads.map(readEntry)];
  },
};
