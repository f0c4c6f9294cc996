import xterm from '@xterm/headless';
import { expect, onTestFinished, vi } from 'vitest';
import { openPseudoTerminal } from '../scripts/terminal/pseudo-terminal.js';
import { cleanEnv, scratchDir } from './scratch.js';

export { refuteCommand } from '../scripts/terminal/pseudo-terminal.js';

const ESC = '\x1b';
/** How the program starts to take its frame away. */
const CLEAR = new RegExp(`(?:${ESC}\\[\\d+A)?\r${ESC}\\[K${ESC}\\[C`);
const PATIENCE = { timeout: 45_000, interval: 25 };

/** Runs a shell command in a real pseudo-terminal, and reads it through a terminal emulator. */
export function inTerminal(command, { columns = 80, rows = 30, env = {}, cwd = scratchDir() } = {}) {
  const emulator = new xterm.Terminal({ cols: columns, rows, scrollback: 10_000, allowProposedApi: true });
  let raw = '';
  let fed = 0;
  let isResizing = false;
  const feed = (end = raw.length) => {
    emulator.write(raw.slice(fed, end));
    fed = end;
  };
  const onOutput = (text) => {
    raw += text;
    if (!isResizing) feed();
  };
  // The emulator is the one in VS Code.
  const variables = cleanEnv({ TERM_PROGRAM: 'vscode', ...env });
  const pty = openPseudoTerminal(command, { columns, rows, cwd, env: variables, onOutput });
  onTestFinished(() => pty.hangUp());
  const caughtUp = () => new Promise((resolve) => emulator.write('', resolve));
  const linesFrom = (first) => {
    const { active } = emulator.buffer;
    return Array.from({ length: active.length - first }, (_, row) =>
      active.getLine(first + row).translateToString(true),
    )
      .join('\n')
      .trimEnd();
  };
  const screen = () => linesFrom(emulator.buffer.active.baseY);

  return {
    type: pty.type,
    raw: () => raw,
    /** The scrollback and the screen. */
    history: () => linesFrom(0),
    isCursorShown: () => raw.lastIndexOf('\x1b[?25h') >= raw.lastIndexOf('\x1b[?25l'),
    /** Waits until the screen shows all of these at once, and gives it. */
    shows: (...patterns) =>
      vi.waitFor(() => {
        const shown = screen();
        for (const pattern of patterns) expect(shown).toMatch(pattern);
        return shown;
      }, PATIENCE),
    /**
     * A terminal changes its size and tells the program in one step. Here they are two, so the emulator is resized
     * at the point in the output where the program clears its frame. Change one dimension at a time: `stty` does.
     */
    async resize(newColumns, newRows) {
      isResizing = true;
      pty.resize(newColumns, newRows);
      await vi.waitFor(() => expect(raw.slice(fed)).toMatch(CLEAR), PATIENCE);
      feed(fed + raw.slice(fed).search(CLEAR));
      await caughtUp();
      emulator.resize(newColumns, newRows);
      isResizing = false;
      feed();
    },
    exited: pty.exited.then((code) => caughtUp().then(() => code)),
  };
}

/** A promise that a test settles when it chooses, so that nothing depends on timing. */
export function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
