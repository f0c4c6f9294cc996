import { isObject, type JsonObject, objectsOf } from '../json.js';
import type { Finding } from '../targets/findings/finding.js';
import { ROOT } from '../targets/findings/finding-set.js';
import type { Location } from '../targets/target.js';
import { clip } from '../text.js';

/** Something to report, in terms that any protocol can fill in. */
export interface SarifItem {
  rule: string;
  level: 'error' | 'warning' | 'note';
  message: string;
  location?: Location | null;
  /** The same from run to run, so that an alert is followed when its line moves. */
  fingerprint?: string;
  /** What should stand in place of the line at `location`. */
  fix?: { description: string; replacement: string };
  /** What refute made of it; goes under `properties.refute`. */
  verdict: JsonObject;
  /** Set aside rather than suppressed, since GitHub raises alerts for suppressed results too. */
  dismissed?: boolean;
  /** The result that it was read from, if the input was SARIF. */
  original?: unknown;
}

/** What a protocol has to say in SARIF. */
export interface SarifFindings {
  items: SarifItem[];
  /** Whatever was not reviewed: without these, a short list of results would read as a clean one. */
  warnings: string[];
}

export interface SarifContent extends SarifFindings {
  successful: boolean;
}

export function sarifLevel(severity: string | undefined): SarifItem['level'] {
  if (/^(error|fatal|critical|blocker|high|major|must|p[01])$/i.test(severity ?? '')) return 'error';
  return /^(note|info|low|minor|nit|none|may|p3)$/i.test(severity ?? '') ? 'note' : 'warning';
}

function toUri(file: string): string {
  const path = file.replaceAll('\\', '/').replace(/\p{Surrogate}/gu, '\ufffd');
  const root = /^(?:file:\/*|\/+)?([a-z]:\/)|^file:\/*|^\/+/i.exec(path);
  const encoded = path.slice(root?.[0].length).split('/').map(encodeURIComponent).join('/');
  return root ? `file:///${root[1] ?? ''}${encoded}` : encoded;
}

/** A viewer makes a link of `[text](address)`, even in a plain message. */
const toMessage = (text: string): JsonObject => ({ text: text.replaceAll('](', '] (') });

function toFix(
  { description, replacement }: NonNullable<SarifItem['fix']>,
  { file, line }: Location,
): JsonObject {
  const replacements = [
    { deletedRegion: { startLine: line, endLine: line }, insertedContent: { text: replacement } },
  ];
  return {
    description: toMessage(description),
    artifactChanges: [{ artifactLocation: { uri: toUri(file) }, replacements }],
  };
}

/** One result with no location fails a whole upload to code scanning, so what has none stands at the root. */
function toPhysicalLocation(location: SarifItem['location']): JsonObject {
  const line = location?.line ?? 1;
  return {
    artifactLocation: { uri: toUri(location?.file || ROOT) },
    region: { startLine: line, endLine: line },
  };
}

function toResult({ rule, level, message, location, fingerprint, fix, verdict }: SarifItem): JsonObject {
  return {
    ruleId: rule,
    level,
    message: toMessage(message || rule),
    locations: [{ physicalLocation: toPhysicalLocation(location) }],
    ...(fingerprint && { partialFingerprints: { primaryLocationLineHash: fingerprint } }),
    ...(fix && location?.line && { fixes: [toFix(fix, location)] }),
    properties: { refute: verdict },
  };
}

function ownRun({ items, warnings, successful }: SarifContent): JsonObject {
  const standing = items.filter(({ dismissed }) => !dismissed);
  const rules = [...new Set(standing.map(({ rule }) => rule))].map((id) => {
    const description = { text: clip(id, 1024) };
    return { id, shortDescription: description, fullDescription: description, help: description };
  });
  const toolExecutionNotifications = warnings.map((text) => ({ level: 'warning', message: toMessage(text) }));
  return {
    tool: { driver: { name: 'refute', rules } },
    invocations: [{ executionSuccessful: successful, toolExecutionNotifications }],
    results: standing.map(toResult),
    properties: { refute: { dismissed: items.filter(({ dismissed }) => dismissed).map(toResult) } },
  };
}

function withProperty(owner: JsonObject, refute: JsonObject): JsonObject {
  return { ...owner, properties: { ...(isObject(owner.properties) && owner.properties), refute } };
}

function withLocation(result: JsonObject, location: SarifItem['location']): JsonObject {
  const [first, ...others] = objectsOf(result.locations);
  if (first?.physicalLocation) return result;
  return { ...result, locations: [{ ...first, physicalLocation: toPhysicalLocation(location) }, ...others] };
}

/** A scanner's run as it was, with a verdict on each result and the dismissed ones moved out of `results`. */
function annotateRun(
  run: JsonObject,
  byOriginal: ReadonlyMap<unknown, SarifItem>,
  unfinished: JsonObject,
): JsonObject {
  const results: JsonObject[] = [];
  const dismissed: JsonObject[] = [];
  for (const result of objectsOf(run.results)) {
    const item = byOriginal.get(result);
    const placed = withLocation(result, item?.location);
    (item?.dismissed ? dismissed : results).push(item ? withProperty(placed, item.verdict) : placed);
  }
  return withProperty({ ...run, results }, { dismissed, ...unfinished });
}

/** A SARIF 2.1.0 log. Given the log that the findings came from, it keeps that log's rules, flows and fingerprints. */
export function sarifLog(content: SarifContent, source?: unknown): JsonObject {
  const header = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0' };
  if (!isObject(source)) return { ...header, runs: [ownRun(content)] };

  const byOriginal = new Map(content.items.map((item) => [item.original, item]));
  // Code scanning refuses a log that holds a failed run, and the scanner's own results would be lost with it.
  const unfinished = content.successful ? {} : { unfinished: true, warnings: content.warnings };
  const runs = objectsOf(source.runs).map((run) => annotateRun(run, byOriginal, unfinished));
  const added = content.items.filter(({ original }) => original === undefined);
  if (added.length > 0) runs.push(ownRun({ ...content, items: added, successful: true }));
  return { ...header, ...source, runs };
}

export function sarifItem(finding: Finding, verdict: SarifItem['verdict'], dismissed: boolean): SarifItem {
  const { title, description, rule = 'refute/finding', severity, location, original } = finding;
  const message = [...new Set([title, description])].join('\n').trim();
  return { rule, level: sarifLevel(severity), message, location, verdict, dismissed, original };
}
