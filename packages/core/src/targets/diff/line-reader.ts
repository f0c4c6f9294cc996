import type { RefuteError } from '../../errors.js';
import { inputError } from '../input-text.js';

/** A place in a diff. Only LF ends a line: a lone CR is content. */
export class LineReader {
  /** Where the next line starts. */
  at = 0;
  /** How many lines have been read. */
  number = 0;

  constructor(readonly text: string) {}

  get done(): boolean {
    return this.at >= this.text.length;
  }

  /** Whether the line just read ended in CRLF. */
  get crlf(): boolean {
    return this.text[this.at - 2] === '\r';
  }

  nextIs(prefix: string): boolean {
    return this.text.startsWith(prefix, this.at);
  }

  /** The next few characters. */
  peek(): string {
    return this.text.slice(this.at, this.at + 24);
  }

  skip(): void {
    this.at = this.text.indexOf('\n', this.at) + 1 || this.text.length + 1;
    this.number++;
  }

  read(): string {
    const start = this.at;
    this.skip();
    return this.text.slice(start, this.at - (this.crlf ? 2 : 1));
  }

  error(problem: string, cure: string = 'Make the diff again, and pass it on unedited.'): RefuteError {
    return inputError(`Line ${this.number} of the diff: ${problem}. ${cure}`);
  }
}
