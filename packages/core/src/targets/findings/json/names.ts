import type { JsonObject } from '../../../json.js';
import { labelOf, pick } from '../fields.js';

/** What a key says of its value. The first that matches its `fieldName` counts. */
const KEYS = [
  // About the run, or what the tool set aside.
  [
    'aside',
    /^(?:passed|skipped|suppressed|ignored|fixed|resolved|unmatched|latest|related)|^(?:meta|metadata|summary|stat(?:istic)?s|metrics|totals?|config|rules|components|deprecations|invalidoptionwarnings|commits|author|user|labels|milestone)$/,
  ],
  ['errors', /errors?$/],
  // Findings, for certain.
  [
    'findings',
    /(?:findings|issues|results|claims|diagnostics|vulnerabilities|vulns|violations|offenses|problems|bugs|failedchecks|advisories|alerts)$/,
  ],
  // Findings in some tools; in others, remarks on a finding or on the run.
  ['remarks', /^(?:messages|warnings|comments|reviews|items|matches|failures|files|annotations)$/],
] as const;

export type KeyKind = (typeof KEYS)[number][0] | 'unknown';

export function kindOfKey(name: string): KeyKind {
  return KEYS.find(([, names]) => names.test(name))?.[0] ?? 'unknown';
}

type Sign = [field: string, value: RegExp];

/** Replies, passed checks and closed issues. */
const SETTLED: Sign[] = [
  ['inreplytoid', /./],
  ['status', /^(?:pass|passed)$/i],
  ['resolution', /^(?:FIXED|REMOVED)$/],
];

/** Approvals, and the events of a stream. One that names a line is a finding all the same. */
const EVENTS: Sign[] = [
  ['state', /^(?:APPROVED|DISMISSED)$/],
  ['type', /^(?:status|progress|heartbeat|start|complete|done|summary|review_context)$/],
  ['reason', /^(?:compiler-artifact|build-script-executed|build-finished)$/],
];

/** A run's word that it failed. */
const FAILED: Sign[] = [
  ['status', /^(?:error|failed|failure|timeout|cancell?ed)$/i],
  ['type', /^(?:error|fatal)$/],
  ['statuscode', /^[45]\d\d$/],
];

const shows = (object: JsonObject, signs: Sign[]): boolean =>
  signs.some(([field, value]) => value.test(labelOf(pick(object, field))));

export function isSettled(object: JsonObject): boolean {
  return shows(object, SETTLED) || Boolean(pick(object, 'replyto'));
}

export function isEvent(object: JsonObject): boolean {
  const isEmptyReview = object.body === '' && typeof object.state === 'string';
  return isEmptyReview || shows(object, EVENTS);
}

export function saysFailed(object: JsonObject): boolean {
  return shows(object, FAILED) || object.success === false || object.ok === false;
}

/** In a thread of comments, all but the first are replies. */
export function isThread(object: JsonObject): boolean {
  return ['isresolved', 'individualnote'].some((name) => pick(object, name) !== undefined);
}
