import { hash } from './llm/fence.js';
import type { Finding } from './targets/findings/finding.js';

const MARKER = /^<!-- refute-findings (\w+) (\[.*\]) -->$/m;

/** Of the words alone, so that it outlives other line ends and indents. */
const checksum = (markdown: string): string => hash(markdown.replace(/\s+/g, ''), 0).toString(36);

/** A comment for a Markdown report, which carries its standing findings to the next command. */
export function findingsMarker(findings: Finding[], markdown: string): string {
  const json = JSON.stringify(findings.map(({ original, ...finding }) => finding));
  // Nothing in it may close the comment, or be acted on by a terminal, a runner or GitHub.
  const inert = json.replace(
    /[<>&@#`\x7f-\x9f\u2028-\u202e\u2066-\u2069]|-(?=-|\d)|:(?=[:/])|\](?=\()/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `<!-- refute-findings ${checksum(markdown)} ${inert} -->`;
}

/** The report without its marker, and the marker's JSON unless the report has been edited since. */
export function splitMarker(text: string): { markdown: string; json: string | undefined } {
  const [marker = '', sum, json] = MARKER.exec(text) ?? [];
  const markdown = text.replace(marker, '');
  return { markdown, json: marker && sum === checksum(markdown) ? json : undefined };
}
