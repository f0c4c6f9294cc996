import { clip, oneLine } from '../../text.js';
import { formatLocation, type Target } from '../target.js';
import type { Finding } from './finding.js';

const MAX_ITEM_LENGTH = 8000;

/** A finding as a model reads it. */
function describeFinding({ title, description, location, quote, rule }: Finding): string {
  return [
    title,
    description !== title && description,
    location && `Location: ${formatLocation(location)}`,
    quote && `Code: ${quote}`,
    rule && `Rule: ${rule}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** A finding as one of several in a conversation. */
export function findingItem(
  finding: Finding,
  id: string,
): { id: string; text: string } & Pick<Finding, 'location' | 'quote'> {
  const { location, quote } = finding;
  return { id, text: clip(describeFinding(finding), MAX_ITEM_LENGTH), location, quote };
}

/** Puts a finding before the panel as a claim: `refuted` then means that the finding is false. */
export function findingTarget(finding: Finding): Target {
  const { title, location } = finding;
  return {
    kind: 'finding',
    title: oneLine(title, 200),
    text: describeFinding(finding),
    ...(location && { location }),
  };
}
