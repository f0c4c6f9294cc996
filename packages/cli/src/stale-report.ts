import { readFileSync, realpathSync, renameSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { printNotice } from '@refute/providers';
import { countSameFile } from './same-file.js';

/** Marks of a report in JSON, SARIF, and text or Markdown. */
const REPORT_MARKS = [
  /^\{\s*"schemaVersion": \d+,\s*"command": "/,
  /"driver": \{\s*"name": "refute"|"refute": \{/,
  /^\W*Cost:\W* [\d,]+ calls?\b|^Refuter pass: |^#* ?(SURVIVED|SKIPPED)\b/m,
];

/**
 * After a failure, an earlier run's verdict must not be read as this one's: renames the report that -o names.
 * It reads the raw arguments, since the failure may be that they could not be parsed.
 */
export function setAsideStaleReport(args: string[]): void {
  const options = { output: { type: 'string', short: 'o' } } as const;
  const { tokens, values } = parseArgs({ args, options, strict: false, tokens: true });
  const { output } = values;
  if (typeof output !== 'string' || output === '-') return;
  const words = tokens.flatMap((token) => ('value' in token && token.value) || []);
  // Named twice, it is the input too.
  if (countSameFile(output, [...words, '-']) !== 1) return;
  try {
    const file = realpathSync(output);
    const text = readFileSync(file, 'utf8');
    if (!REPORT_MARKS.some((mark) => mark.test(text))) return;
    renameSync(file, `${file}.previous`);
    printNotice(`${output} held an earlier run's report, which is now in ${file}.previous.`);
  } catch {
    printNotice(`${output} is not from this run.`);
  }
}
