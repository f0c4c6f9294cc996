import { inputError, inputText, uncoloured } from '../input-text.js';
import type { DiffFile } from './diff-file.js';
import {
  addNote,
  mentionedFile,
  newFile,
  openSection,
  readHeader,
  readLabels,
  type Section,
} from './file-headers.js';
import { LineReader } from './line-reader.js';
import { readHunk } from './read-hunk.js';

// A diff may add a line that holds colour codes; only a coloured one has them ahead of a header.
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes open with ESC
const COLOURED = /(?:^|\n)(?:\x1b\[[\d;:]*m){1,4}(?:diff |--- |@@|Only in |Submodule )/;
const MAIL = /^From [\da-f]{40,64} /;

/** Forms whose changes would be passed over: the line that gives each away, the problem and the cure. */
const UNREADABLE: [RegExp, string, string][] = [
  [/^\*{15}(?: |$)/, 'this is a context diff', 'Make a unified one, with diff -u.'],
  [/^\d+(?:,\d+)?[acd]\d+(?:,\d+)?$/, 'this diff has no context', 'Make a unified one, with diff -u.'],
  [
    /^Content-Transfer-Encoding: (?:quoted-printable|base64)/i,
    'this mail is encoded',
    'Decode it with git mailinfo.',
  ],
];

/** The files of a unified diff, one for each section, in order. What lies between sections is dropped. */
export function parseDiff(diff: string): DiffFile[] {
  const text = inputText(
    diff,
    'The diff is empty. Check that the command that made it worked and found changes.',
  );
  const files = new DiffParser(uncoloured(text, COLOURED)).parse();
  if (files.some((file) => file.hidden !== 'no-content')) return files;
  if (files.length) throw inputError('The diff names files without showing their changes. Use diff -ruN.');
  if (/^ ?\d+ files? changed|^(?:\d+\t\d+|[AMD]|R\d+)\t|^:\d{6} /m.test(text)) {
    throw inputError('This lists changed files without their changes. Drop --stat or its like, or add -p.');
  }
  throw inputError('The input is not a diff. Give a unified diff, as git diff or diff -u writes it.');
}

class DiffParser {
  private readonly reader: LineReader;
  private readonly files: DiffFile[] = [];
  private section: Section | undefined;
  /** Where lines that are no header belong. */
  private within: 'message' | 'properties' | 'hunk' | undefined;

  constructor(text: string) {
    this.reader = new LineReader(text);
  }

  parse(): DiffFile[] {
    while (!this.reader.done) {
      const line = this.reader.read();
      if (!line.startsWith('@@') || this.within === 'message') this.readLine(line);
      else if (this.section?.labelled) {
        readHunk(this.reader, line, this.section.file, Boolean(this.section.crlf));
        this.within = 'hunk';
      } else if (/^@@+ -\d/.test(line))
        throw this.reader.error('this hunk has no --- and +++ lines to name its file');
    }
    return this.files;
  }

  private readLine(line: string): void {
    const { reader, section, within } = this;
    if (!line) {
      if (within === 'hunk') this.within = undefined;
    } else if (MAIL.test(line) || /^commit [\da-f]{7}/.test(line)) {
      this.section = undefined;
      // A log indents its messages. A mail does not, so they may hold anything.
      this.within = MAIL.test(line) ? 'message' : undefined;
    } else if (this.opensSection(line)) this.within = undefined;
    else if (within === 'message') {
      if (line === '---') this.within = undefined;
      else if (line.startsWith('Content-')) this.refuseUnreadable(line);
    } else if (line.startsWith('--- ') && reader.nextIs('+++ ')) this.label(line);
    else if (line.startsWith('Property changes on: ')) {
      const path = line.slice(21);
      if (section?.file.path !== path) this.add({ tool: 'svn', file: newFile(path) });
      this.within = 'properties';
    } else if (within === 'properties' && section) {
      if (!/^(___|## |\\)/.test(line)) addNote(section.file, `property ${line}`);
    } else if (within === 'hunk' && /^(?:[+ ]|-(?!-))/.test(line)) {
      if (line[0] !== ' ') throw reader.error('the hunk above has more lines than its header says');
    } else {
      this.within = undefined;
      if (!section || !this.isHeaderOf(section, line)) this.readLooseLine(line);
    }
  }

  private opensSection(line: string): boolean {
    const { reader, section } = this;
    const indexed = line.startsWith('Index: ') && (reader.nextIs('====') || reader.nextIs('IDEA '));
    const [, path = '', status] = indexed
      ? (/^Index: (.+?)(?: \((added|deleted)\))?$/s.exec(line) ?? [])
      : [];
    const opened: Section | undefined = path
      ? { tool: 'svn', file: newFile(path, status ? { status: status as 'added' | 'deleted' } : {}) }
      : openSection(line);
    if (!opened) return false;
    if (opened.tool === 'git') {
      if (
        this.within === 'message' &&
        !/^(index|new|old|deleted|(dis)?similarity) /.test(reader.text.slice(reader.at, reader.at + 20))
      )
        return false;
      if (reader.done) throw reader.error('the diff is cut short');
    }
    // `svn diff --git` and IntelliJ open a file twice, and svn does so for a binary file's properties.
    if (section?.tool === 'svn' && !section.labelled) {
      if (opened.tool === 'git' && opened.file.path.endsWith(section.file.path)) this.files.pop();
      else if (opened.file.path === section.file.path) return true;
    }
    this.add(opened);
    return true;
  }

  private isHeaderOf({ file, tool, labelled }: Section, line: string): boolean {
    if (labelled && (tool !== 'svn' || file.hunks.length)) return false;
    if (!readHeader(line, file)) return false;
    // Only `new file mode` and its like make a change of a git header that nothing follows.
    if (
      this.reader.done &&
      line.startsWith('index ') &&
      !/^index (0+\.\.(e69de29|473a0f4)|(e69de29|473a0f4)\w*\.\.0+\b)/.test(line) &&
      file.status !== 'deleted'
    ) {
      throw this.reader.error('the diff is cut short');
    }
    if (file.hidden && tool !== 'svn') this.section = undefined;
    return true;
  }

  private label(line: string): void {
    const { reader } = this;
    const section =
      this.section?.labelled === false ? this.section : this.add({ tool: 'plain', file: newFile('') });
    readLabels(section, line.slice(4), reader.read().slice(4));
    section.labelled = true;
    section.crlf = reader.crlf;
    this.within = undefined;
    if (!section.file.path) throw reader.error('this header names no file');
    const needsHunk =
      section.tool === 'plain' || (section.tool === 'git' && (reader.done || !section.file.status));
    if (needsHunk && !/^\s*(@@|Property changes)/.test(reader.text.slice(reader.at, reader.at + 24))) {
      throw reader.error(reader.done ? 'the diff is cut short' : 'no hunk follows this header');
    }
  }

  private readLooseLine(line: string): void {
    this.refuseUnreadable(line);
    if (line.startsWith('--- ') && this.reader.done && this.files.length)
      throw this.reader.error('the diff is cut short');
    const file = mentionedFile(line);
    if (!file) return;
    this.files.push(file);
    this.section = undefined;
  }

  private refuseUnreadable(line: string): void {
    const form = UNREADABLE.find(([sign]) => sign.test(line));
    if (form) throw this.reader.error(form[1], form[2]);
  }

  private add(section: Section): Section {
    this.files.push(section.file);
    section.labelled = false;
    this.section = section;
    return section;
  }
}
