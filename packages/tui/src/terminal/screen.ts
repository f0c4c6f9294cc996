const HIDE_CURSOR = '\x1b[?25l';
const SHOW_CURSOR = '\x1b[?25h';
const ERASE_LINE_END = '\x1b[K';
const ERASE_BELOW = '\x1b[J';
const BEGIN_UPDATE = '\x1b[?2026h';
const END_UPDATE = '\x1b[?2026l';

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
    const text = (above + frame).replaceAll('\n', `${ERASE_LINE_END}\n`);
    const back = height > 0 ? `\x1b[${height}A` : '';
    this.#output.write(`${BEGIN_UPDATE}${HIDE_CURSOR}\r${text}${ERASE_BELOW}\r${back}${END_UPDATE}`);
  }

  /** Takes the frame away, and gives the cursor back. */
  clear(): void {
    if (this.#frame !== undefined) this.#output.write(`\r${ERASE_BELOW}${SHOW_CURSOR}`);
    this.#frame = undefined;
  }
}
