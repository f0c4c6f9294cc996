import { Writable } from 'node:stream';
import type { Report } from '@refute/core';
import { render, useApp } from 'ink';
import { type ReactElement, useLayoutEffect } from 'react';
import { windowSize } from '../layout/use-window-size.js';
import { ReportBrowser } from '../report/report-browser.js';
import { Screen } from './screen.js';

const ENTER_ALTERNATE_SCREEN = '\x1b[?1049h\x1b[H';
const LEAVE_ALTERNATE_SCREEN = '\x1b[?1049l';

/** Ink unmounts its tree on a signal too, so this is where the terminal is sure to be given back. */
function Session({ report, onEnd }: { readonly report: Report; readonly onEnd: () => void }): ReactElement {
  useLayoutEffect(() => onEnd, [onEnd]);
  const { exit } = useApp();
  return <ReportBrowser report={report} onQuit={exit} />;
}

/** Fills the terminal with the browser until the reader quits. Standard input and output must be a terminal. */
export async function browseReport(report: Report): Promise<void> {
  const { stdout } = process;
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
  const resize = (): void => {
    screen.clear();
    Object.assign(frames, windowSize(stdout)).emit('resize');
  };
  const end = (): void => {
    isOpen = false;
    stdout.off('resize', resize);
    screen.clear();
    stdout.write(LEAVE_ALTERNATE_SCREEN);
  };

  stdout.write(ENTER_ALTERNATE_SCREEN);
  stdout.on('resize', resize);
  resize();
  const options = { stdout: frames as NodeJS.WriteStream, debug: true, patchConsole: false };
  await render(<Session report={report} onEnd={end} />, options).waitUntilExit();
}
