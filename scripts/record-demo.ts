// Records one real run into docs/demo.svg: npm run record -- MODEL
import { writeFileSync } from 'node:fs';
import xterm from '@xterm/headless';
import { openPseudoTerminal, refuteCommand } from './terminal/pseudo-terminal.js';
import { animatedSvg, DARK, type Frame, screenRows } from './terminal/screen-svg.js';

const CLAIM = 'Every prime number is odd.';
const SIZE = { columns: 96, rows: 36 };
/** A longer run is played faster, and the picture says by how much. */
const MAX_PLAY_MS = 24_000;
const FRAME_MS = 160;
const HOLD_MS = 8000;

const [model] = process.argv.slice(2);
if (!model) {
  console.error('Name a model: npm run record -- MODEL');
  process.exit(2);
}
// A model given as a file is named without its folder.
const modelName = model.replace(/^local:.*\/(?=[^/]+\.gguf$)/, 'local:');

const started = performance.now();
const output = [{ text: `\x1b[2m$\x1b[22m refute "${CLAIM}" -m ${modelName}\r\n`, atMs: 0 }];
const code = await openPseudoTerminal(refuteCommand([CLAIM, '-m', model]), {
  ...SIZE,
  env: { ...process.env, TERM: 'xterm-256color', CI: undefined, NO_COLOR: undefined },
  onOutput: (text) => output.push({ text, atMs: performance.now() - started }),
}).exited;
const runMs = performance.now() - started;
if (code > 1) {
  console.error(`${output.at(-1)?.text}\nThe run reached no verdict, so nothing was recorded.`);
  process.exit(2);
}

const speed = Math.ceil(runMs / MAX_PLAY_MS);
const terminal = new xterm.Terminal({ cols: SIZE.columns, rows: SIZE.rows, allowProposedApi: true });
const frames: Frame[] = [];
for (let atMs = 0; output.length > 0; atMs += FRAME_MS) {
  const later = output.findIndex((piece) => piece.atMs > atMs * speed);
  const due = output.splice(0, later < 0 ? output.length : later);
  await new Promise<void>((resolve) => terminal.write(due.map(({ text }) => text).join(''), resolve));
  frames.push({ rows: screenRows(terminal, DARK), atMs });
}

const title = `A real run on ${modelName}${speed > 1 ? `, played at ${speed}× speed` : ''}`;
const totalMs = (frames.at(-1)?.atMs ?? 0) + HOLD_MS;
const svg = animatedSvg(frames, { columns: SIZE.columns, title, totalMs, theme: DARK });
writeFileSync(new URL('../docs/demo.svg', import.meta.url), svg);
console.log(`docs/demo.svg: ${title}, ${Math.round(svg.length / 1000)} kB`);
