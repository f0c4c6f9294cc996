import { checkCount, type Draft, inCell, locationOf } from '../finding-set.js';
import { isStatus } from '../no-finding.js';
import { readProse } from '../prose.js';
import { readAnnotation } from './annotation.js';
import {
  FOLDER,
  FOLLOW_UP,
  FRAME,
  LEAD_UP,
  labelsOf,
  OPENER,
  type Shaped,
  UNDERLINE,
} from './line-shapes.js';

export interface Line {
  /** Without its indent. */
  content: string;
  isIndented: boolean;
  shape: Shaped | undefined;
}

const MAX_DETAIL_LINES = 40;
const SYMBOL = /^(?:[!xi×⚠✖ℹ]|>> Issue:) +/;

/** Reads a tool's lines in order. A message starts a finding; the lines below it are its details, its code, or loose. */
export class Diagnostics {
  readonly #lines: Line[];
  readonly #found: Array<{ draft: Draft; cell: string | undefined; details: string[] }> = [];
  readonly #loose: string[] = [];
  /** The folders that the tool has entered and not yet left. */
  readonly #folders: string[] = [];
  /** The file and line that were named last. */
  #place: Shaped = {};
  /** The lines since then that could be a message whose place comes below. */
  #unplaced: string[] = [];
  /** A finding whose message is the next line. */
  #untitled: Draft | undefined;

  constructor(lines: Line[]) {
    this.#lines = lines;
  }

  read(): { drafts: Draft[]; loose: string[] } {
    for (const [index, line] of this.#lines.entries()) this.#readLine(line, index);
    const drafts = this.#found.map(({ draft, cell, details }) =>
      inCell({ ...draft, description: details.join('\n') }, cell),
    );
    return { drafts, loose: this.#loose.concat(this.#unplaced) };
  }

  #readLine({ content, isIndented, shape }: Line, index: number): void {
    const annotation = readAnnotation(content);
    const hasAbove = this.#found.length > 0 || this.#unplaced.length > 0;
    const [, entered, left, folder = entered] = FOLDER.exec(content.slice(0, 1000)) ?? [];
    if (annotation) this.#add(annotation);
    else if (folder) this.#folders.push(folder);
    else if (left) this.#folders.pop();
    else if (shape && !this.#isNote(shape)) this.#readPlace(shape, content, index);
    else if (this.#untitled) this.#giveTitle(this.#untitled, content);
    else if (FOLLOW_UP.test(content) || this.#isSuggested(index)) this.#addDetail(content);
    else if (isStatus(content) || LEAD_UP.test(content) || this.#isCode(index)) return;
    else if (shape) this.#addDetail(content);
    else if (OPENER.test(content)) this.#unplaced.push(content);
    else if (isIndented && hasAbove) this.#addDetail(content);
    else this.#readSentence(content);
  }

  #readPlace(shape: Shaped, content: string, index: number): void {
    const { file, line = this.#place.line, text, textIs } = shape;
    this.#place = file ? shape : { file: this.#place.file, line };
    const above = this.#lines[index - 1]?.content ?? '';
    if (textIs === 'in-opener' && !OPENER.test(above)) this.#loose.push(content);
    else if (textIs === 'above' || textIs === 'in-opener') {
      // A note has a place of its own, and is no finding.
      const message = FOLLOW_UP.test(above) ? undefined : this.#takeMessage();
      if (message) this.#addMessage(message.replace(SYMBOL, ''), message);
    } else if (textIs === 'below') this.#untitled = this.#addMessage('', text ?? '');
    else if (text && !this.#place.file) this.#loose.push(content);
    else if (text) this.#addMessage(file ? content : text.replace(SYMBOL, '').replace(/ {2,}/g, ' '), text);
    for (const passed of this.#unplaced.splice(0)) this.#loose.push(passed);
  }

  /** A sentence that names a line is a finding, in whatever company. */
  #readSentence(content: string): void {
    const { location } = readProse(content);
    if (location?.line && /\w+ \w+ \w/.test(content.slice(0, 500)))
      this.#add({ title: content, location, original: content });
    else this.#unplaced.push(content);
  }

  #add(draft: Draft, cell?: string): Draft {
    draft.base ??= draft.location && this.#folders.at(-1);
    checkCount(this.#found.push({ draft, cell, details: [] }));
    return draft;
  }

  #addMessage(title: string, message: string): Draft {
    const { file, line, cell } = this.#place;
    return this.#add(
      { title, location: locationOf(file, line), ...labelsOf(message.replace(SYMBOL, '')), original: title },
      cell,
    );
  }

  #giveTitle(draft: Draft, content: string): void {
    draft.title = content.replace(SYMBOL, '');
    draft.rule ??= labelsOf(content).rule;
    draft.original = content;
    this.#untitled = undefined;
  }

  #addDetail(content: string): void {
    const details = this.#unplaced.length ? undefined : this.#found.at(-1)?.details;
    if (details && details.length < MAX_DETAIL_LINES) details.push(content);
  }

  /** The message that a place belongs to: the last line that opens like one, or else the nearest. */
  #takeMessage(): string | undefined {
    const at = this.#unplaced.map((content) => OPENER.test(content)).lastIndexOf(true);
    return this.#unplaced.splice(at, 1)[0];
  }

  /** A compiler's note explains the finding above it. One with a rule of its own is a finding. */
  #isNote({ text = '' }: Shaped): boolean {
    return this.#found.length > 0 && text.startsWith('note:') && !/\[[\w-]+\]$/.test(text.slice(-100));
  }

  /** What stands below a bare "Did you mean:". */
  #isSuggested(index: number): boolean {
    return this.#lines[index - 1]?.content === 'Did you mean:';
  }

  /** A line of a code frame: the code, its gutter, or the carets below it. */
  #isCode(index: number): boolean {
    const content = this.#lines[index]?.content ?? '';
    const { content: below = '', shape } = this.#lines[index + 1] ?? {};
    const isUnderlined = UNDERLINE.test(below) || (below.startsWith('^') && shape !== undefined);
    return FRAME.test(content) || UNDERLINE.test(content) || isUnderlined;
  }
}
