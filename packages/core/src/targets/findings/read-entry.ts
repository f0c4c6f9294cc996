import { choiceOf, isObject, type JsonObject, textOf } from '../../json.js';
import { labelOf, pick, textsOf, valuesOf } from './fields.js';
import { CONFIDENCE_LABELS } from './finding.js';
import { type Draft, inCell, locationOf } from './finding-set.js';
import { withoutBadges } from './no-finding.js';
import { readProse } from './prose.js';
import { readFix } from './read-fix.js';
import { readPlace } from './read-place.js';

/** `code` is a rule to linters (`F401`, `eslint(no-debugger)`), and a snippet to reviewers. */
const RULE_CODE = /^(?:[\w/-]+|[\w-]+\(\w+-[\w-]+\))$/;

/** An entry with the usual field names in any case, or a sentence. `fileAbove` is the file that it is listed under. */
export function readEntry(entry: unknown, fileAbove?: string): Draft {
  if (!isObject(entry)) {
    const prose = readProse(textOf(entry));
    return {
      ...prose,
      title: textOf(entry),
      location: prose.location ?? locationOf(fileAbove, null),
      original: entry,
    };
  }
  const [heading = nameOf(entry), ...more] = textsOf(entry, 'title');
  const [title = '', ...details] = new Set(
    [heading, ...more, ...textsOf(entry, 'detail')].map(withoutBadges),
  );
  const description = details.join('\n');

  const place = readPlace(entry);
  const file = place.file ?? fileAbove;
  const prose = file && place.line ? {} : proseAbout(file, `${title}\n${description}`);
  const location = locationOf(file ?? prose.location?.file, place.line ?? prose.location?.line);

  // A negative code stands for none.
  const code = labelOf(pick(entry, 'code')).replace(/^-\d+$/, '');
  const [rule, snippet] = RULE_CODE.test(code) ? [code, ''] : ['', code];
  const quote = valuesOf(entry, 'quote').map(labelOf).find(Boolean);
  const labels = ['confidence', 'label', 'status'].map((name) =>
    choiceOf(pick(entry, name), CONFIDENCE_LABELS),
  );
  const draft = {
    title,
    description,
    location,
    quote: quote || snippet || place.quote || prose.quote,
    severity: valuesOf(entry, 'severity').map(labelOf).find(Boolean),
    rule: valuesOf(entry, 'rule').map(labelOf).find(Boolean) ?? rule,
    confidence: labels.find(Boolean) ?? prose.confidence,
    replacement: location && readFix(entry),
    original: entry,
  };
  return inCell(draft, pick(entry, 'cell'));
}

/** A name heads a finding, unless it is only a rule's id beside a description. */
function nameOf(entry: JsonObject): string {
  const name = textOf(pick(entry, 'name'));
  const [detail] = textsOf(entry, 'detail');
  return detail && !name.includes(' ') && /[._-]/.test(name) ? detail : name;
}

/** What a finding's text says of its place, unless that is in another file than its own. */
function proseAbout(file: string | undefined, text: string): Draft {
  const prose = readProse(text);
  return !file || prose.location?.file === file ? prose : {};
}
