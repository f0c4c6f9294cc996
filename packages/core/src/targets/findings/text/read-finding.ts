import { fieldOf } from '../fields.js';
import type { Draft } from '../finding-set.js';
import { withoutBadges } from '../no-finding.js';
import { readProse } from '../prose.js';
import { readEntry } from '../read-entry.js';

/** `**File:** src/a.ts`, with or without a list marker. */
const FIELD = /^(?:[-*+] +)?\*{0,2}([a-z][a-z _]{1,20})\*{0,2}:\*{0,2}\s(.+)/i;

/** The name and value on a line that gives one field of a finding. */
export function fieldOn(line: string): [string, string] | undefined {
  const [, name = '', value = ''] = FIELD.exec(line.slice(0, 1000).trim()) ?? [];
  return name && fieldOf(name) ? [name, value] : undefined;
}

/** Whether a line gives a finding's place or severity. */
export function isKeyField(line: string): boolean {
  return /^(?:file|line|severity)$/.test(fieldOf(fieldOn(line)?.[0] ?? '') ?? '');
}

/** A finding whose first line says `title`. Fields on the lines below it come before what its prose says. */
export function readFinding(title: string, lines: string[]): Draft {
  const below = lines.slice(1);
  const description = below.map((line) => line.replace(/^(?: {1,3}|\t)/, '')).join('\n');
  const prose = readProse(`${title}\n${description}`);
  const fields = below
    .filter((line) => isKeyField(line) || /^\W*rule\b/i.test(line))
    .map((line) => fieldOn(line) ?? []);
  const named = fields.length ? readEntry(Object.fromEntries(fields.reverse())) : {};
  return {
    title: withoutBadges(title).replace(/^\*\*([^*]+)\*\*/, '$1'),
    description,
    location: named.location ?? prose.location,
    quote: named.quote ?? prose.quote ?? /^```\w*\n *([^\s`].*)/m.exec(description.slice(0, 2000))?.[1],
    severity: named.severity ?? prose.severity,
    rule: named.rule?.replaceAll('`', ''),
    confidence: prose.confidence,
    original: lines.join('\n'),
  };
}
