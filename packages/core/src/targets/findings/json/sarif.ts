import { isObject, objectsOf, textOf } from '../../../json.js';
import { LIMITS } from '../../../limits.js';
import { inputError } from '../../input-text.js';
import type { Replacement } from '../finding.js';
import {
  checkCount,
  type Draft,
  type FindingSet,
  locationOf,
  ROOT,
  scanFailed,
  toFindingSet,
} from '../finding-set.js';
import { readEdit } from '../read-fix.js';

const MAX_BASES = 10;
const ABSOLUTE = /^(?:[a-z][\w+.-]*:|[\\/])/i;

export function isSarif(log: unknown): boolean {
  const runs = dig(log, 'runs');
  return (
    runs !== undefined && Boolean(dig(log, 'version') || dig(log, '$schema') || dig(at(runs, 0), 'tool'))
  );
}

export function readSarif(log: unknown): FindingSet {
  const runs = dig(log, 'runs');
  if (textOf(dig(log, 'version')).startsWith('1.')) {
    throw inputError('This is SARIF 1. Have the scanner write SARIF 2.1.0.');
  }
  if (!Array.isArray(runs)) throw inputError('The SARIF log has no runs, so the scan failed. Run it again.');
  return { ...toFindingSet('sarif', runs.flatMap(readRun), runs.flatMap(errorsOf)), document: log };
}

/** What a run says went wrong with the scan itself. */
function errorsOf(run: unknown): string[] {
  return objectsOf(dig(run, 'invocations')).flatMap((call) => {
    const notes = [call.toolExecutionNotifications, call.toolConfigurationNotifications].flatMap(objectsOf);
    const errors = notes
      .filter(({ level }) => level === 'error')
      .map((note) => textOf(dig(note, 'message', 'text')));
    return errors.length || call.executionSuccessful !== false ? errors : ['the run says that it failed'];
  });
}

/** A result may also record a check that passed, or a finding that is gone. */
function isFinding(result: unknown): boolean {
  const isPass = /^(?:pass|notApplicable|informational)$/.test(textOf(dig(result, 'kind')));
  return !isPass && dig(result, 'baselineState') !== 'absent';
}

function readRun(run: unknown, index: number): Draft[] {
  const listed = dig(run, 'results');
  if (!Array.isArray(listed)) {
    throw inputError(
      `SARIF run ${index + 1} has no results, so its scan did not finish. Run the scanner again.`,
    );
  }
  const results = listed.filter(isFinding);
  const [error] = errorsOf(run);
  if (!results.length && error !== undefined) throw scanFailed(error);
  checkCount(results.length);
  const driver = dig(run, 'tool', 'driver');
  const extensions = dig(run, 'tool', 'extensions');
  const rules = [...objectsOf(extensions), driver].flatMap((tool) => objectsOf(dig(tool, 'rules')));
  const rulesById = new Map(rules.map((rule) => [rule.id, rule]));

  return results.map((result): Draft => {
    const tool = at(extensions, dig(result, 'rule', 'toolComponent', 'index')) ?? driver;
    const id = dig(result, 'ruleId') ?? dig(result, 'rule', 'id');
    const rule =
      rulesById.get(id) ?? at(dig(tool, 'rules'), dig(result, 'ruleIndex') ?? dig(result, 'rule', 'index'));
    const ruleId = textOf(id ?? dig(rule, 'id'));
    const about = textOf(dig(rule, 'shortDescription', 'text') ?? dig(rule, 'fullDescription', 'text'));
    const place = dig(at(dig(result, 'locations'), 0), 'physicalLocation');
    const { uri, baseId } = artifactOf(place, run);
    return {
      title: messageOf(dig(result, 'message'), rule, tool) || about || ruleId,
      location: locationOf(percentDecode(uri), dig(place, 'region', 'startLine')),
      base: uri && !ABSOLUTE.test(uri) ? percentDecode(baseOf(baseId, run)) : undefined,
      quote: textOf(dig(place, 'region', 'snippet', 'text')),
      severity: textOf(dig(result, 'level') ?? dig(rule, 'defaultConfiguration', 'level')) || 'warning',
      rule: ruleId,
      replacement: fixOf(result, uri, run),
      original: result,
    };
  });
}

/** The file that a place or a change names, itself or by its index. */
function artifactOf(owner: unknown, run: unknown): { uri: string; baseId: string } {
  const own = dig(owner, 'artifactLocation');
  const listed = dig(at(dig(run, 'artifacts'), dig(own, 'index')), 'location');
  const field = (name: string): string => textOf(dig(own, name) ?? dig(listed, name));
  return { uri: field('uri'), baseId: field('uriBaseId') };
}

/** The folder that a base id stands for. It may be relative to another, and that to a third. */
function baseOf(firstId: string, run: unknown): string {
  let folder = '';
  let id = firstId;
  for (let step = 0; step < MAX_BASES && isObject(dig(run, 'originalUriBaseIds', id)); step++) {
    const base = dig(run, 'originalUriBaseIds', id);
    folder = textOf(dig(base, 'uri')).slice(0, 1000).replace(/[^/]$/, '$&/') + folder;
    if (ABSOLUTE.test(folder)) return folder;
    if (!dig(base, 'uriBaseId')) break;
    id = textOf(dig(base, 'uriBaseId'));
  }
  // Some scanners write the folder itself as the id.
  if (ABSOLUTE.test(id)) return id.slice(0, 1000).replace(/[^/]$/, '$&/') + folder;
  if (folder || /(?:src|repo|project)_?root/i.test(id.slice(0, 100))) return folder || ROOT;
  if (dig(run, 'tool', 'driver', 'name') === 'refute') return ROOT;
  return textOf(dig(at(dig(run, 'invocations'), 0), 'workingDirectory', 'uri')).slice(0, 1000);
}

/** The first fix, where it is one edit of the finding's file. */
function fixOf(result: unknown, uri: string, run: unknown): Replacement | undefined {
  const [change, ...otherFiles] = objectsOf(dig(at(dig(result, 'fixes'), 0), 'artifactChanges'));
  const [edit, ...otherEdits] = objectsOf(change?.replacements);
  if (otherFiles.length || otherEdits.length || artifactOf(change, run).uri !== uri) return undefined;
  const text = edit?.insertedContent ? dig(edit.insertedContent, 'text') : '';
  return readEdit({ range: edit?.deletedRegion, text });
}

function messageOf(message: unknown, rule: unknown, tool: unknown): string {
  const id = textOf(dig(message, 'id'));
  const template = [
    dig(message, 'text'),
    dig(rule, 'messageStrings', id, 'text'),
    dig(tool, 'globalMessageStrings', id, 'text'),
    dig(message, 'markdown'),
    message,
  ]
    .map(textOf)
    .find(Boolean);
  const values = dig(message, 'arguments');
  if (!template || !Array.isArray(values)) return template ?? '';
  // What is filled in is bounded, since a few placeholders could otherwise repeat a long argument without end.
  let room = LIMITS.claimBytes;
  return template.replace(/\{\{|\}\}|\{(\d+)\}/g, (match, index?: string) => {
    const value = index ? values[Number(index)] : match[0];
    const text = room > 0 && /string|number/.test(typeof value) ? `${value}` : match;
    room -= text.length;
    return text;
  });
}

/** The value at a path of keys, or undefined where the path breaks off. */
function dig(value: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (inner, key) => (isObject(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined),
    value,
  );
}

function at(list: unknown, index: unknown): unknown {
  return Array.isArray(list) && typeof index === 'number' ? list[index] : undefined;
}

/** Scanners also write bare `%` signs, which stay. */
function percentDecode(uri: string): string {
  return uri.replace(/(?:%[\da-f]{2}){1,4096}/gi, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.slice(1).split('%'), (byte) => Number.parseInt(byte, 16))),
  );
}
