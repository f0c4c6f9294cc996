import { objectsOf, textOf } from '../../../json.js';
import { LIMITS } from '../../../limits.js';
import { inputError } from '../../input-text.js';
import { checkCount, type Draft, dig, type JsonFormat, locationOf } from '../format.js';

export const sarif: JsonFormat = {
  name: 'sarif',
  read(log) {
    const runs = dig(log, 'runs');
    if (
      runs === undefined ||
      !(dig(log, 'version') || dig(log, '$schema') || dig(objectsOf(runs)[0], 'tool'))
    )
      return undefined;
    if (textOf(dig(log, 'version')).startsWith('1.')) {
      throw inputError('This is SARIF 1. Have the scanner write SARIF 2.1.0.');
    }
    if (!Array.isArray(runs))
      throw inputError('The SARIF log has no runs, so the scan failed. Run it again.');
    return runs.flatMap(readRun);
  },
};

function readRun(run: unknown, index: number): Draft[] {
  const results = dig(run, 'results');
  const failed = objectsOf(dig(run, 'invocations')).some((call) => call.executionSuccessful === false);
  if (!Array.isArray(results) || (failed && !results.length)) {
    throw inputError(
      `SARIF run ${index + 1} has no results, so its scan did not finish. Run the scanner again.`,
    );
  }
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
    const artifact = at(dig(run, 'artifacts'), dig(place, 'artifactLocation', 'index'));
    const uri = textOf(dig(place, 'artifactLocation', 'uri') ?? dig(artifact, 'location', 'uri'));
    return {
      title: messageOf(dig(result, 'message'), rule, tool) || about || ruleId,
      location: locationOf(percentDecode(uri), dig(place, 'region', 'startLine')),
      quote: textOf(dig(place, 'region', 'snippet', 'text')),
      severity: textOf(dig(result, 'level') ?? dig(rule, 'defaultConfiguration', 'level')) || 'warning',
      rule: ruleId,
      original: result,
    };
  });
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

function at(list: unknown, index: unknown): unknown {
  return Array.isArray(list) && typeof index === 'number' ? list[index] : undefined;
}

/** Scanners also write bare `%` signs, which stay. */
function percentDecode(uri: string): string {
  return uri.replace(/(?:%[\da-f]{2}){1,4096}/gi, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.slice(1).split('%'), (byte) => Number.parseInt(byte, 16))),
  );
}
