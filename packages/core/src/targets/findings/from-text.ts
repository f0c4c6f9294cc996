import { inputError } from '../input-text.js';
import { fieldOf, readEntry } from './fields.js';
import { checkCount, type Draft, type FindingSet, toFindingSet } from './format.js';
import { findingsHeader, readRows } from './from-rows.js';
import { parsePlace, readProse } from './place.js';

/** A line at the margin, with the indented lines and fenced code below it. */
interface Block {
  kind: 'heading' | 'item' | 'row' | 'text';
  /** Without its marker. */
  text: string;
  /** As written, from its first line on. */
  lines: string[];
}

const MAX_LINES = 300_000;
const HEADING = /^#{1,6}\s+/;
const ITEM = /^(?:[-*+•]|\d{1,5}[.)])\s+(?:\[[ xX]\]\s+)?/;
const RULE = /^[-*_=][-*_= ]{2,}$|^<!--.*-->$|^<\/?details>$/;
/** `**File:** src/a.ts`, with or without a list marker. */
const FIELD = /^\s*(?:[-*+] +)?\**([a-z][a-z _]{1,20}?)\**:\**\s+(.+)/i;
const NUMBERED = /^\W{0,4}(?:(?:finding|issue|bug|vuln\w*|problem) #?\d|[A-Z]{0,4}-?\d+[.:)\]] )/i;
/** The sections of refute's own report that hold no standing finding. */
const NOT_FINDINGS = /^(?:refuted by refuter|review integrity)$/i;

/** A Markdown review, or a claim a line. */
export function findingsFromText(text: string): FindingSet {
  const blocks = readBlocks(text);
  const total = (kind: Block['kind']): number => blocks.filter((block) => block.kind === kind).length;
  // Prose frames a list, unless there is more of it than list: then each line is a claim.
  const listed = total('item') + total('row');
  const sentences = blocks.filter((block) => block.kind === 'text' && !/:\**$/.test(block.text)).length;
  if (total('heading') || (listed && listed >= sentences)) {
    const drafts = readMarkdown(blocks);
    if (drafts.length) return toFindingSet('markdown', drafts);
  }
  const claims = blocks.filter((block) => block.kind !== 'heading');
  if (!claims.length) throw inputError('The input holds no findings. Give a list, or a claim a line.');
  checkCount(claims.length);
  return toFindingSet(
    'lines',
    claims.flatMap(({ kind, text, lines }) =>
      kind === 'text' && !lines.some(isFence)
        ? lines.map((line) => readEntry(line.trim()))
        : [readFinding(text, lines)],
    ),
  );
}

function isFence(line: string): boolean {
  return /^\s*(?:```[^`]*$|~~~)/.test(line);
}

function readBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  let fenced = false;
  let itemIndent = 0;
  let seen = 0;
  let end = 0;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (++seen > MAX_LINES) {
      throw inputError(
        'The input is over the limit of 10,000 findings or 300,000 lines. Split it into several runs.',
      );
    }
    const adjoins = /^(?:\r\n|\r|\n)$/.test(text.slice(end, index));
    const content = line.trim();
    if (!content) continue;
    end = index + line.length;
    const indent = line.search(/\S/);
    const last = blocks.at(-1);
    const fence = isFence(line);
    if (fence) fenced = !fenced;
    if (fence || fenced) {
      if (last) last.lines.push(line);
      else if (fence) fenced = false;
    } else if (RULE.test(content)) {
      if (adjoins && last?.kind === 'text' && /^[-=]+$/.test(content)) last.kind = 'heading';
    } else if (last?.kind === 'item' && (line.startsWith('\t') ? !itemIndent : indent > itemIndent + 1)) {
      last.lines.push(line);
    } else if (/^(?:\[?\{\s*"[^"]*"\s*:|[[{]$)/.test(line)) {
      throw inputError(
        'The findings mix JSON with other text. Keep only the JSON, as npm run --silent does.',
      );
    } else {
      const kind = HEADING.test(content)
        ? 'heading'
        : ITEM.test(content)
          ? 'item'
          : content[0] === '|'
            ? 'row'
            : 'text';
      if (kind === 'item') itemIndent = indent;
      blocks.push({ kind, text: content.replace(kind === 'heading' ? HEADING : ITEM, ''), lines: [line] });
    }
  }
  if (fenced) throw inputError('A code fence in the findings is never closed. Close it with ```.');
  return blocks;
}

function readMarkdown(blocks: Block[]): Draft[] {
  const sections: Block[][] = [[]];
  for (const block of blocks) {
    if (block.kind === 'heading') sections.push([block]);
    else sections.at(-1)?.push(block);
  }
  const drafts: Draft[] = [];
  for (const section of sections) {
    const heading = section[0]?.kind === 'heading' ? section.shift() : undefined;
    if (heading && NOT_FINDINGS.test(heading.text)) continue;
    if (heading && isFinding(heading, section)) {
      drafts.push(
        readFinding(
          heading.text,
          [heading, ...section].flatMap((block) => block.lines),
        ),
      );
    } else {
      // A heading that is only a path gives its file to the findings below it.
      const path = /^\W?[^\s`*]+\.\w+\W?$/.test(heading?.text.slice(0, 500) ?? '')
        ? parsePlace(heading?.text ?? '')
        : {};
      for (const draft of readList(section))
        drafts.push({ ...draft, location: draft.location ?? path.location });
    }
    checkCount(drafts.length);
  }
  return drafts;
}

/** Whether a heading states one finding, rather than naming a group of them. */
function isFinding(heading: Block, body: Block[]): boolean {
  const [first] = body;
  const placed = Boolean(readProse(heading.text).location?.line);
  if (!first) return placed;
  const items = body.filter((block) => block.kind === 'item' && !isField(block));
  const lead = items[0] ? body.slice(0, body.indexOf(items[0])) : body;
  if (lead.some((block) => /^(file|line|severity)$/.test(fieldOf(FIELD.exec(block.text)?.[1] ?? '') ?? '')))
    return true;
  if (first.kind !== 'text') return placed;
  return placed || (NUMBERED.test(heading.text) && !items.some((item) => readProse(item.text).location));
}

function isField({ text }: Block): boolean {
  return Boolean(fieldOf(FIELD.exec(text)?.[1] ?? ''));
}

function readList(blocks: Block[]): Draft[] {
  const rows = blocks
    .filter(({ kind, text }) => kind === 'row' && /[^-|: ]/.test(text))
    .map(({ text }) =>
      text
        .replace(/^\||\|$/g, '')
        .split(/(?<!\\)\|/)
        .map((cell) => cell.trim().replaceAll('\\|', '|')),
    );
  const drafts = findingsHeader(rows) < 0 ? [] : readRows(rows);
  const found: Block[] = [];
  for (const block of blocks) {
    const last = found.at(-1);
    if (block.kind === 'item') checkCount(found.push(block));
    else if (block.kind !== 'text') continue;
    else if (last && isField(block)) last.lines = last.lines.concat(block.lines);
    else if (readProse(block.text).location?.line) checkCount(found.push(block));
  }
  return drafts.concat(found.map(({ text, lines }) => readFinding(text, lines)));
}

/** A finding whose first line says `title`. Fields named on the lines below it come before what its prose says. */
function readFinding(title: string, lines: string[]): Draft {
  const below = lines.slice(1);
  const description = below.join('\n').replace(/^[ \t]{1,3}/gm, '');
  const prose = readProse(`${title}\n${description}`);
  const fields = below
    .map((line) => FIELD.exec(line)?.slice(1) ?? [])
    .filter(([name = '']) => /^(file|line|severity)$/.test(fieldOf(name) ?? ''));
  const named = readEntry(Object.fromEntries(fields));
  return {
    title: title.replace(/^\*\*([^*]+)\*\*/, '$1'),
    description,
    location: named.location ?? prose.location,
    quote: named.quote ?? prose.quote ?? /```.*\n\s*([^\s`].*)/.exec(description.slice(0, 2000))?.[1],
    severity: named.severity ?? prose.severity,
    confidence: prose.confidence,
    original: lines.join('\n'),
  };
}
