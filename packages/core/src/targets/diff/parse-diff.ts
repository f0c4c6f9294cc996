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

/** What follows a real `diff --git` line. */
const GIT_HEADER = /^(?:index|new|old|deleted|(?:dis)?similarity) /;
/** A line of svn's list of properties, which a log's row of dashes ends. */
const PROPERTY = /^(?:(?:Added|Deleted|Modified|Name): |___|## |[+ \\]|-(?!-{20}))/;
const UNIFIED_CURE = 'Make a unified one, with diff -u.';

/** The files of a unified diff, one for each section, in order. What lies between sections is dropped. */
export function parseDiff(diff: string): DiffFile[] {
  const text = inputText(
    diff,
    'The diff is empty. Check that the command that made it worked and found changes.',
  );
  if (/^[^\n]*\r(?:---|@@) [^\n]*$/.test(text.slice(0, 2000))) {
    throw inputError('The lines of the diff end in CR alone. Save it with LF or CRLF.');
  }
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
      if (this.within === 'message' || !/^@@+ -/.test(line)) this.readLine(line);
      else this.hunk(line);
    }
    if (this.files.some((file) => !file.path))
      throw inputError('A header of the diff names no file. Make the diff again.');
    return this.files;
  }

  private hunk(header: string): void {
    const { reader, section } = this;
    if (!section?.labelled) throw reader.error('this hunk has no --- and +++ lines to name its file');
    readHunk(reader, header, section.file, Boolean(section.crlf));
    this.within = 'hunk';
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
      else this.refuseEncoded(line);
    } else if (line.startsWith('--- ') && reader.nextIs('+++ ')) this.label(line);
    else if (line.startsWith('Property changes on: ')) {
      const path = line.slice(21) || '.';
      if (!section?.file.path.endsWith(path)) this.add({ tool: 'svn', file: newFile(path) });
      this.within = 'properties';
    } else if (within === 'properties' && section && PROPERTY.test(line)) {
      if (!/^(___|## |\\)/.test(line)) addNote(section.file, `property ${line}`);
    } else if (within === 'hunk' && /^(?:\+|-(?!-))/.test(line)) {
      throw reader.error('the hunk above has more lines than its header says');
    } else if (within !== 'hunk' || line[0] !== ' ') {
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
      if (this.within === 'message' && !GIT_HEADER.test(reader.peek())) return false;
      this.refuseEnd();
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
    // A second such line is about another file, of a plain diff.
    if ((file.hidden && line.endsWith(' differ')) || !readHeader(line, file)) return false;
    if (tool === 'git' && !file.status && /^(?:index|old mode) /.test(line)) this.refuseEnd();
    return true;
  }

  private label(line: string): void {
    const { reader } = this;
    const opened = this.section;
    const awaited = opened && !opened.labelled && (opened.tool === 'svn' || !opened.file.hidden);
    const section = awaited ? opened : this.add({ tool: 'plain', file: newFile('') });
    readLabels(section, line.slice(4), reader.read().slice(4));
    section.labelled = true;
    section.crlf = reader.crlf;
    this.within = undefined;
    if (!section.file.path) throw reader.error('this header names no file');
    // Git may label an empty file, and svn a change of properties.
    if (section.tool !== 'plain' && section.tool !== 'git') return;
    this.refuseEnd();
    if ((section.tool === 'plain' || !section.file.status) && !/^\s*(?:@@|Property )/.test(reader.peek())) {
      throw reader.error('no hunk follows this header');
    }
  }

  /** A line outside any hunk or header: mostly a message, which is dropped. */
  private readLooseLine(line: string): void {
    const { reader } = this;
    this.refuseEncoded(line);
    if (line.startsWith('@@') && this.section?.labelled) throw reader.error('this hunk header is broken');
    if (line.startsWith('***************') && reader.nextIs('*** ')) {
      throw reader.error('this is a context diff', UNIFIED_CURE);
    }
    if (/^\d+(?:,\d+)?[acd]\d+(?:,\d+)?$/.test(line) && /^[<>]/.test(reader.peek())) {
      throw reader.error('this diff has no context', UNIFIED_CURE);
    }
    if (line.startsWith('--- ') && this.files.length) this.refuseEnd();
    // Git passes over added lines that an empty line parts from their hunk. A reviewer should still see them.
    if (line.startsWith('+') && this.section?.labelled)
      addNote(this.section.file, `outside any hunk: ${line}`);
    const file = mentionedFile(line);
    if (!file) return;
    this.files.push(file);
    this.section = undefined;
  }

  private refuseEncoded(line: string): void {
    if (/^Content-Transfer-Encoding: (?:quoted-printable|base64)/i.test(line)) {
      throw this.reader.error('this mail is encoded', 'Decode it with git mailinfo.');
    }
  }

  private refuseEnd(): void {
    if (this.reader.done) throw this.reader.error('the diff is cut short');
  }

  private add(section: Section): Section {
    this.files.push(section.file);
    this.section = section;
    return section;
  }
}
