import { splitMarker } from './carried-findings.js';
import { RefuteError } from './errors.js';
import { choiceOf, isObject, objectsOf, textOf, tryParseJson } from './json.js';
import { isProtocol, type Report, standingFindings, viewReport } from './protocols.js';
import { pick } from './targets/findings/fields.js';
import { CONFIDENCE_LABELS, type Finding } from './targets/findings/finding.js';
import {
  type Draft,
  type FindingSet,
  locationOf,
  ROOT,
  toFindingSet,
} from './targets/findings/finding-set.js';
import { parseInput } from './targets/findings/parse-input.js';
import { readFix } from './targets/findings/read-fix.js';
import { readBlocks } from './targets/findings/text/blocks.js';
import { readFinding } from './targets/findings/text/read-finding.js';
import { inputError } from './targets/input-text.js';

/** What every report says in Markdown and in text: its cost, or that it had none. */
const OWN_REPORT =
  /^\**Cost:\** [\d,]+ calls?, [\d,]+ prompt token|^(?:# )?SKIPPED: a dry run|^# NO FINDING STANDS: /m;
const UNFINISHED =
  'The run that made this report reached no verdict, so it is no clean result. Run it again.';

/** Findings in any known format, told by content. A report of refute's gives those that stand. For CSV, see `findingsFromRows`. */
export function parseFindings(input: string): FindingSet {
  const set = parseInput(input, { json: fromReport, text: fromRendered });
  return set.document ? { ...set, findings: set.findings.filter((finding) => !isQuestion(finding)) } : set;
}

/** The SARIF of `adversarialize` also lists its questions for the user. */
function isQuestion({ original }: Finding): boolean {
  return pick(original, 'properties', 'refute', 'ruling') === 'question';
}

function fromReport(document: unknown): FindingSet | undefined {
  if (!isObject(document) || typeof document.schemaVersion !== 'number') return undefined;
  if (!isProtocol(document.command)) return undefined;
  if (document.schemaVersion !== 1)
    throw inputError('The report is of a later format. Update refute to read it.');
  const report = document as unknown as Report;
  try {
    const findings = standingFindings(report);
    if (!findings.length && !isVerdict(report)) throw inputError(UNFINISHED);

    return ownSet(findings.map(checked));
  } catch (cause) {
    if (cause instanceof RefuteError) throw cause;
    throw new RefuteError('input', 'The report is damaged: a field is missing or of the wrong type.', {
      cause,
    });
  }
}

function isVerdict(report: Report): boolean {
  return !('estimate' in report) && viewReport(report).status !== 'no-verdict';
}

function fromRendered(text: string): FindingSet | undefined {
  const { markdown, json } = splitMarker(text);
  const carried = json && tryParseJson(json);
  if (carried) return ownSet(objectsOf(carried).map(checked));
  if (!OWN_REPORT.test(markdown)) return undefined;

  if (/^\s*# INCONCLUSIVE: not fully reviewed/.test(markdown)) throw inputError(UNFINISHED);
  const verdict = /^\s*# (FINDINGS STAND|NO FINDING STANDS|NO VERDICT): /.exec(markdown)?.[1];
  if (!verdict) {
    throw inputError(
      "This is refute's report as text, or as Markdown that is old or edited, and its findings cannot be told for sure. Give the report as JSON, from --json.",
    );
  }
  const drafts = listedFindings(markdown);
  if (!drafts.length && verdict === 'NO VERDICT') throw inputError(UNFINISHED);
  return ownSet(drafts);
}

/** Without a marker, `verify` and `spar` still give each standing finding a heading under "Findings". */
function listedFindings(markdown: string): Draft[] {
  const entries: Array<{ title: string; lines: string[] }> = [];
  let section = '';
  let inDebate = false;
  for (const { kind, level, text, lines } of readBlocks(markdown)) {
    if (kind === 'heading' && level < 3) section = text;
    if (kind === 'heading') inDebate = /^Round \d+: [A-Z]+$/.test(text);
    if (section !== 'Findings' || inDebate || text.startsWith('<details>')) continue;
    if (level === 3) entries.push({ title: text, lines: [] });
    for (const line of lines) entries.at(-1)?.lines.push(unescaped(line));
  }
  return entries.map(({ title, lines }) => readFinding(unescaped(title), lines));
}

function unescaped(line: string): string {
  return line.replace(/\\([\\`*[\]|$~_])|\u200b/g, '$1').replaceAll('&lt;', '<');
}

/** A saved finding, with its types checked: the file may have been edited. */
function checked(saved: object): Draft {
  const text = (name: string): string => textOf(pick(saved, name));
  return {
    title: text('title'),
    description: text('description'),
    location: locationOf(pick(saved, 'location', 'file'), pick(saved, 'location', 'line')),
    quote: text('quote'),
    severity: text('severity'),
    rule: text('rule'),
    confidence: choiceOf(text('confidence'), CONFIDENCE_LABELS),
    replacement: readFix(saved),
    original: pick(saved, 'original') ?? saved,
  };
}

function ownSet(drafts: Draft[]): FindingSet {
  const fromRoot = drafts.map((draft) => ({ ...draft, base: draft.location && ROOT }));
  return toFindingSet('refute', fromRoot);
}
