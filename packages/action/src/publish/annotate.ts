import { error, warning } from '@actions/core';
import { count } from '@refute/core';
import type { Objection } from '../review/objections.js';
import { logLine, warn } from '../step/log.js';

/** A step shows ten of each level. The rest of them are for the Action's own messages. */
const MAX_ANNOTATIONS = 6;

/** Shows objections where comments cannot. */
export function annotate(objections: Objection[], asErrors: boolean): void {
  for (const { label, text, citation, location } of objections.slice(0, MAX_ANNOTATIONS)) {
    const place = citation ?? location;
    (asErrors ? error : warning)(logLine(text), {
      title: logLine(`refute: ${label}`),
      file: place && logLine(place.file),
      // An annotation can only point into the new file.
      startLine: citation?.removed ? undefined : (place?.line ?? undefined),
    });
  }
  const rest = objections.length - MAX_ANNOTATIONS;
  if (rest > 0) warn(`The job summary has ${count(rest, 'more objection')}.`);
}
