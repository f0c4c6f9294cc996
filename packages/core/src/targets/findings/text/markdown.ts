import { checkCount, type Draft } from '../finding-set.js';
import { findingsHeader, readRows } from '../from-rows.js';
import { isAllClear } from '../no-finding.js';
import { parsePlace, readProse } from '../prose.js';
import type { TextBlock } from './blocks.js';
import { fieldOn, isKeyField, readFinding } from './read-finding.js';

interface Section {
  heading?: TextBlock;
  body: TextBlock[];
}

const NUMBERED = /^\W{0,4}(?:(?:finding|issue|bug|vuln\w*|problem) #?\d|[A-Z]{0,4}-?\d+[.:)\]] )/i;
const GROUP = /\b(?:review|report|audit|findings|issues)\b/i;
/** Sections whose lists are about the review, not the code. */
export const ASIDE = /^\W*(?:summary|overview|scope|conclusion|verdict|strengths|what.s good)\W*$/i;
/** How a review that was verified tags the findings that stand, and heads the sections that hold none. */
const STANDING_TAG = /CONFIRMED-CROSS-MODEL|cross-model-unresolved|VERIFIED-LEAD/;
const SET_ASIDE = /^(?:refuted by refuter|unverified leads|review integrity)$/i;

/** The findings of a review: a heading each, a list item each or a table row each. */
export function readMarkdown(blocks: TextBlock[]): Draft[] {
  const sections = sectionsOf(blocks);
  const stating = new Set(sections.filter(({ heading, body }) => heading && statesFinding(heading, body)));
  const levels = new Set([...stating].map(({ heading }) => heading?.level));
  for (const section of sections) {
    if (levels.has(section.heading?.level) && isLikeFinding(section)) stating.add(section);
  }

  const found: Draft[] = [];
  const asides: Draft[] = [];
  for (let at = 0; at < sections.length; at++) {
    const section = sections[at] as Section;
    const { heading, body } = section;
    if (heading && stating.has(section)) {
      const owned = [[heading], body];
      // A deeper section, such as "Impact", goes on with this one.
      for (let next = sections[at + 1]; next?.heading; next = sections[++at + 1]) {
        if (next.heading.level <= heading.level || stating.has(next)) break;
        owned.push([next.heading], next.body);
      }
      const lines = owned.flat().flatMap((block) => block.lines);
      found.push(readFinding(heading.text, lines));
    } else {
      const name = heading?.text.slice(0, 500) ?? '';
      // A heading that is only a path gives its file to the findings below it.
      const { location } = /^\W?[^\s`*]+\.\w+\W?$/.test(name) ? parsePlace(name) : {};
      for (const draft of readBody(body)) {
        const list = ASIDE.test(name) && !draft.location ? asides : found;
        checkCount(list.push({ ...draft, location: draft.location ?? location }));
      }
    }
    checkCount(found.length);
  }
  const saysNone = blocks.some((block) => isAllClear(block.text));
  return found.length || saysNone ? found : asides;
}

/** Each heading with what stands below it, less the sections of findings that were set aside. */
function sectionsOf(blocks: TextBlock[]): Section[] {
  const sections: Section[] = [{ body: [] }];
  let skipBelow = 0;
  for (const block of blocks) {
    const isHeading = block.kind === 'heading';
    if (isHeading && (!skipBelow || block.level <= skipBelow)) {
      skipBelow = SET_ASIDE.test(block.text) ? block.level : 0;
    }
    if (skipBelow) continue;
    if (isHeading) sections.push({ heading: block, body: [] });
    else if (!isAllClear(block.lines.join(' '))) sections.at(-1)?.body.push(block);
  }
  return sections;
}

/** Beside headings that state findings, one with only prose below it states one too. */
function isLikeFinding({ heading, body }: Section): boolean {
  const name = heading?.text ?? '';
  return (
    !GROUP.test(name) &&
    !ASIDE.test(name) &&
    body.length > 0 &&
    body.every((block) => block.kind === 'text' || fieldOn(block.text))
  );
}

/** Whether a heading states one finding, rather than naming a group of them. */
function statesFinding({ text }: TextBlock, body: TextBlock[]): boolean {
  if (hasLine(text) || STANDING_TAG.test(text)) return true;
  const items = body.filter((block) => block.kind === 'item' && !fieldOn(block.text));
  const numbered = NUMBERED.test(text);
  if (!numbered && GROUP.test(text) && (items.length || body.length < 2)) return false;
  const opening = items[0] ? body.slice(0, body.indexOf(items[0])) : body;
  if (opening.some((block) => isKeyField(block.text))) return true;
  return (
    numbered &&
    opening.length > 0 &&
    !ASIDE.test(text.replace(NUMBERED, '')) &&
    !items.some((item) => hasLine(item.text))
  );
}

function hasLine(text: string): boolean {
  return Boolean(readProse(text).location?.line);
}

function readBody(body: TextBlock[]): Draft[] {
  const rows = body
    .filter(({ kind }) => kind === 'row')
    .map(({ text }) => text.replace(/^\||\|$/g, '').split(/(?<!\\)\|/))
    .map((cells) => cells.map((cell) => cell.trim().replaceAll('\\|', '|')));
  const tabled = findingsHeader(rows) < 0 ? [] : readRows(rows);
  // Prose frames a list, and is a finding only where it names a line. With no list, its neighbours are too.
  const unlisted = body.every((block) => block.kind === 'text') && body.some((block) => hasLine(block.text));
  const found: TextBlock[] = [];
  let above: TextBlock | undefined;
  for (const block of body) {
    const { kind, text, lines, adjoins } = block;
    const wraps = adjoins && above?.kind === 'item' && !(hasLine(text) && hasLine(above.text));
    const last = found.at(-1);
    if (kind === 'text' && last && (wraps || fieldOn(text) || /^https:\S+$/.test(text)))
      for (const line of lines) last.lines.push(line);
    else {
      above = kind === 'item' || (kind === 'text' && (unlisted || hasLine(text))) ? block : undefined;
      if (above) checkCount(found.push(above));
    }
  }
  return tabled.concat(found.map(({ text, lines }) => readFinding(text, lines)));
}
