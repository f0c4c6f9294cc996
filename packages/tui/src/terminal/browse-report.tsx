import { spawnSync } from 'node:child_process';
import { Writable } from 'node:stream';
import { type Location, RefuteError, type Report } from '@refute/core';
import { render, useApp } from 'ink';
import { type ReactElement, useLayoutEffect } from 'react';
import { ReportBrowser, type ReportBrowserProps } from '../browser/report-browser.js';
import { windowSize } from '../layout/use-window-size.js';
import { editorCommand } from './editor.js';
import { Screen } from './screen.js';

const ENTER_ALTERNATE_SCREEN = '\x1b[?1049h\x1b[H';
const LEAVE_ALTERNATE_SCREEN = '\x1b[?1049l';

export interface BrowseOptions extends Pick<ReportBrowserProps, 'onDismiss'> {
  /** The folder that the report's paths are relative to. Default: the current one. */
  readonly root?: string;
}

type BrowserAppProps = Omit<ReportBrowserProps, 'onQuit'> & { readonly onEnd: () => void };

/** Ink unmounts its tree on a signal too, so this is where the terminal is sure to be given back. */
function BrowserApp({ onEnd, ...props }: BrowserAppProps): ReactElement {
  useLayoutEffect(() => onEnd, [onEnd]);
  const { exit } = useApp();
  return <ReportBrowser {...props} onQuit={exit} />;
}

/** Fills the terminal with the browser until the reader quits. Standard input and output must be a terminal. */
export async function browseReport(
  report: Report,
  { root = process.cwd(), onDismiss }: BrowseOptions = {},
): Promise<void> {
  const { stdin, stdout } = process;
  const screen = new Screen(stdout);
  let isOpen = true;
  // In its debug mode Ink writes each frame whole, and leaves the drawing to us.
  const frames = new Writable({
    decodeStrings: false,
    write(frame: string, _, done) {
      if (isOpen && frame.trim()) screen.draw(frame.split('\n', windowSize(stdout).rows).join('\n'));
      done();
    },
  });
  const redraw = (): void => {
    screen.clear();
    Object.assign(frames, windowSize(stdout)).emit('resize');
  };
  const enter = (): void => {
    stdout.write(ENTER_ALTERNATE_SCREEN);
    redraw();
  };
  const leave = (): void => {
    screen.clear();
    stdout.write(LEAVE_ALTERNATE_SCREEN);
  };
  const end = (): void => {
    isOpen = false;
    stdout.off('resize', redraw);
    leave();
  };
  /** It blocks, so that no key meant for the editor is read here. */
  const edit = (location: Location): void => {
    const [program, ...args] = editorCommand(location, root);
    leave();
    stdin.setRawMode(false);
    const { status, signal, error } = spawnSync(program, args, { stdio: 'inherit' });
    stdin.setRawMode(true);
    enter();
    const cause = error?.message ?? signal ?? `exit code ${status}`;
    if (status !== 0) throw new RefuteError('input', `The editor failed: ${cause}. Check VISUAL or EDITOR.`);
  };

  stdout.on('resize', redraw);
  enter();
  const options = { stdout: frames as NodeJS.WriteStream, debug: true, patchConsole: false };
  const app = <BrowserApp report={report} onEnd={end} onEdit={edit} onDismiss={onDismiss} />;
  await render(app, options).waitUntilExit();
}
