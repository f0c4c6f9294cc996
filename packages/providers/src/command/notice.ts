import { inertText } from '@refute/core';

export { inertText };

const CLEAR_LINE = '\r\x1b[K';

/** A warning or an error, on standard error. It replaces a progress bar's line, which is drawn again below. */
export function printNotice(message: string): void {
  const canRedraw = process.stderr.isTTY && process.env.TERM !== 'dumb';
  process.stderr.write(`${canRedraw ? CLEAR_LINE : ''}refute: ${inertText(message)}\n`);
}
