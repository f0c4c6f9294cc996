import xterm from '@xterm/headless';
import { animatedSvg, DARK, type Frame, screenRows } from './screen-svg.js';

export interface Output {
  text: string;
  atMs: number;
}

const MAX_PLAY_MS = 16_000;
const FRAME_MS = 160;
/** How long the verdict stays before the loop starts again. */
const HOLD_MS = 6000;

/** What a program printed, as an animated picture. A long run is played faster, and the title says by how much. */
export async function playBack(
  output: readonly Output[],
  { columns, rows, subject }: { columns: number; rows: number; subject: string },
): Promise<{ svg: string; title: string }> {
  const start = output[0]?.atMs ?? 0;
  const runMs = (output.at(-1)?.atMs ?? 0) - start;
  const speed = Math.max(1, Math.ceil(runMs / MAX_PLAY_MS));
  const terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const waiting = [...output];
  const frames: Frame[] = [];
  for (let atMs = 0; waiting.length > 0; atMs += FRAME_MS) {
    const later = waiting.findIndex((piece) => piece.atMs - start > atMs * speed);
    const due = waiting.splice(0, later < 0 ? waiting.length : later);
    await new Promise<void>((resolve) => terminal.write(due.map(({ text }) => text).join(''), resolve));
    frames.push({ rows: screenRows(terminal, DARK), atMs });
  }
  const title = speed > 1 ? `${subject}: ${Math.round(runMs / 1000)} s, played at ${speed}× speed` : subject;
  const totalMs = (frames.at(-1)?.atMs ?? 0) + HOLD_MS;
  return { svg: animatedSvg(frames, { columns, title, totalMs, theme: DARK }), title };
}
