import { type Draft, locationOf, ROOT } from '../finding-set.js';
import { labelsOf } from './line-shapes.js';

const COMMAND = /^::(error|warning|notice)(?: (.{0,2000}?))?::(.*)/;

/** A finding as GitHub Actions takes it: `::error file=src/a.ts,line=3,title=rule::text`. */
export function readAnnotation(line: string): Draft | undefined {
  const [, severity, properties = '', message = ''] = COMMAND.exec(line) ?? [];
  if (!severity) return undefined;
  const property = (name: string): string =>
    decode(new RegExp(`(?:^|,) ?${name}=([^,]*)`).exec(properties)?.[1] ?? '');
  const title = property('title');
  return {
    title: decode(message) || title,
    location: locationOf(property('file'), property('line')),
    base: ROOT,
    severity,
    rule: labelsOf(title).rule ?? (/^\S+$/.test(title) ? title : undefined),
    original: line,
  };
}

function decode(text: string): string {
  return text.replace(/%(?:0A|0D|25|2C|3A)/gi, decodeURIComponent);
}
