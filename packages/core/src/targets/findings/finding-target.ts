import { oneLine } from '../../text.js';
import { formatLocation, type Target } from '../target.js';
import type { Finding } from './finding.js';

/** A finding as a model reads it. */
export function describeFinding({ title, description, location, quote, rule }: Finding): string {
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
