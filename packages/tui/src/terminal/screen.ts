import { widthOf } from '../layout/text.js';

const HIDE_CURSOR = '\x1b[?25l';
const SHOW_CURSOR = '\x1b[?25h';
const ERASE_LINE_END = '\x1b[K';
const ERASE_BELOW = '\x1b[J';
/** From the second column: tmux copies the screen to the scrollback when it is erased from its very corner. */
const ERASE_FRAME = `\r${ERASE_LINE_END}\x1b[C${ERASE_BELOW}\r`;
const NO_WRAP = '\x1b[?7l';
const WRAP = '\x1b[?7h';
const BEGIN_UPDATE = '\x1b[?2026h';
const END_UPDATE = '\x1b[?2026l';

const up = (rows: number): string => (rows > 0 ? `\x1b[${rows}A` : '');

/**
 * Puts Ink's frames on a terminal. Ink's own writer wipes the scrollback when the window gets shorter than a frame,
 * and leaves scraps when it gets narrower. Here the cursor rests at the top of the frame, so however the terminal
 * reflows it, all that is below the cursor is ours to overwrite.
 */
export class Screen {
  readonly #output: NodeJS.WriteStream;
  #frame: string | undefined;

  constructor(output: NodeJS.WriteStream) {
    this.#output = output;
  }

  /** `above` is text that stays, and scrolls away. */
  draw(frame: string, above: string = ''): void {
    if (frame === this.#frame && !above) return;
    this.#frame = frame;
    const height = frame.split('\n').length - 1;
    // A line that wrapped, in a window that has just shrunk, would make the way back too short.
    const text = (above + NO_WRAP + frame + WRAP).replaceAll('\n', `${ERASE_LINE_END}\n`);
    this.#output.write(`${BEGIN_UPDATE}${HIDE_CURSOR}\r${text}${ERASE_BELOW}\r${up(height)}${END_UPDATE}`);
  }

  /** How far the cursor has slid into the frame. VS Code's terminal moves it down for each line that it rewraps. */
  #slide(frame: string): number {
    const { columns } = this.#output;
    if (process.env.TERM_PROGRAM !== 'vscode' || !columns) return 0;
    return frame
      .split('\n')
      .reduce((rows, line) => rows + Math.max(0, Math.ceil(widthOf(line) / columns) - 1), 0);
  }

  /** Takes the frame away, and gives the terminal back. On Ctrl-C it may have dropped the end of a frame. */
  clear(): void {
    if (this.#frame !== undefined)
      this.#output.write(`${up(this.#slide(this.#frame))}${ERASE_FRAME}${SHOW_CURSOR}${WRAP}${END_UPDATE}`);
    this.#frame = undefined;
  }
}
