import { showLines } from '../evidence/excerpt.js';
import { numberLines } from '../evidence/find-quote.js';
import type { Workspace } from '../evidence/workspace.js';
import { fence } from '../llm/fence.js';
import type { ReviewFinding } from './review-report.js';

/** `src/auth.js:12` */
const MENTION = /(?<![\w@./+-])([\w@./+-]{1,200}\.\w{1,10}):(\d{1,7})/g;
const LINES_AROUND = 10;
const MAX_MENTIONS_A_FINDING = 4;
const MAX_LENGTH = 24_000;

/** The lines that findings mention, by file, less those beside a line that one cites: that code is shown anyway. */
function mentionedLines(findings: readonly ReviewFinding[]): Map<string, number[]> {
  const byFile = new Map<string, number[]>();
  for (const { explanation, trigger } of findings) {
    const mentions = [...`${explanation} ${trigger}`.matchAll(MENTION)].slice(0, MAX_MENTIONS_A_FINDING);
    for (const [, file = '', digits] of mentions) {
      const line = Number(digits);
      const isCited = findings.some(
        ({ location }) => location.file === file && Math.abs((location.line ?? 0) - line) <= LINES_AROUND,
      );
      if (!isCited) byFile.set(file, [...(byFile.get(file) ?? []), line]);
    }
  }
  return byFile;
}

function joinedRanges(lines: readonly number[]): Array<{ from: number; to: number }> {
  const ranges: Array<{ from: number; to: number }> = [];
  for (const line of lines.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && line - LINES_AROUND <= last.to + 1) last.to = line + LINES_AROUND;
    else ranges.push({ from: line - LINES_AROUND, to: line + LINES_AROUND });
  }
  return ranges;
}

/** The other code that findings rest on, which saves the examiner looking each piece up. */
export async function presentMentions(
  workspace: Workspace | undefined,
  findings: readonly ReviewFinding[],
): Promise<string> {
  const shown: string[] = [];
  let length = 0;
  for (const [file, lines] of mentionedLines(findings)) {
    const source = await workspace?.read(file).catch(() => undefined);
    if (!source) continue;
    const numbered = numberLines(source.text);
    for (const { from, to } of joinedRanges(lines)) {
      const code = showLines(source.path, numbered, from, to);
      length += code.length;
      if (length <= MAX_LENGTH) shown.push(code);
    }
  }
  return shown.length > 0 ? `Code that the items mention:\n${fence('code', shown.join('\n\n'))}` : '';
}
