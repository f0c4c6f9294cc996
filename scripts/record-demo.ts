// Records one run of refute as an animated picture.
import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type Output, playBack } from './terminal/play-back.js';
import { openPseudoTerminal, refuteCommand, shellWords } from './terminal/pseudo-terminal.js';

const USAGE =
  'Usage: npm run record -- --made-by TEXT [--dir FOLDER] [--out FILE] [--columns N] [--rows N] -- ARGUMENTS OF REFUTE';
/** The live view's first frame hides the cursor. What comes before it is the setting up of the model. */
const FIRST_FRAME = '\x1b[?25l';
const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

/** A word as one would type it. A model given as a file is named without its folder. */
function asTyped(word: string): string {
  const short = word.replace(/^local:.*\/(?=[^/]+\.gguf$)/, 'local:');
  return /^[\w@%+=:,./-]+$/.test(short) ? short : shellWords([short]);
}

const { values, positionals: args } = parseArgs({
  allowPositionals: true,
  options: {
    'made-by': { type: 'string' },
    dir: { type: 'string', default: '.' },
    out: { type: 'string', default: `${ROOT}/docs/demo.svg` },
    columns: { type: 'string', default: '96' },
    rows: { type: 'string', default: '46' },
  },
});
const size = { columns: Number(values.columns), rows: Number(values.rows) };
const subject = values['made-by'];
if (!subject || args.length === 0 || !(size.columns > 0 && size.rows > 0)) fail(USAGE);
const cwd = resolve(values.dir);

const output: Output[] = [];
const code = await openPseudoTerminal(refuteCommand(args), {
  ...size,
  cwd,
  env: { ...process.env, TERM: 'xterm-256color', CI: '', CONTINUOUS_INTEGRATION: '', NO_COLOR: '' },
  onOutput: (text) => output.push({ text, atMs: performance.now() }),
}).exited;
const printed = output.map(({ text }) => text).join('');
if (code > 1) fail(`${printed.slice(-2000)}\nThe run reached no verdict, so nothing was recorded.`);

const firstFrame = output.findIndex(({ text }) => text.includes(FIRST_FRAME));
const run = output.slice(Math.max(0, firstFrame));
const prompt = `\x1b[2m$\x1b[22m refute ${args.map(asTyped).join(' ')}\r\n`;
const recording = [{ text: prompt, atMs: run[0]?.atMs ?? 0 }, ...run];

const shown = recording.map(({ text }) => text).join('');
const path = [cwd, homedir(), ROOT].find((folder) => folder.length > 2 && shown.includes(`${folder}/`));
if (path) fail(`The run showed the path ${path}, so nothing was recorded.`);

const { svg, title } = await playBack(recording, { ...size, subject });
writeFileSync(values.out, svg);
console.log(`${values.out}, ${Math.round(svg.length / 1000)} kB: ${title}`);
