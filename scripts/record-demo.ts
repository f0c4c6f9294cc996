// Records one real run into docs/demo.svg: npm run record -- MODEL [CLAIM]
import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { resolveModels } from '@refute/providers';
import { type Output, playBack } from './terminal/play-back.js';
import { openPseudoTerminal, refuteCommand } from './terminal/pseudo-terminal.js';

const SIZE = { columns: 96, rows: 46 };
const PICTURE = 'docs/demo.svg';
/** The live view's first frame hides the cursor. What comes before it is the setting up of the model. */
const FIRST_FRAME = '\x1b[?25l';

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

const [named, claim = 'Every prime number is odd.'] = process.argv.slice(2);
if (!named) fail('Name a model: npm run record -- MODEL [CLAIM]');
const [model = named] = resolveModels([named], process.env);
// A model given as a file is named without its folder.
const [, folder = '', file] = /^local:(.*\/)([^/]+\.gguf)$/.exec(model) ?? [];
const modelName = file ? `local:${file}` : model;

const output: Output[] = [];
const code = await openPseudoTerminal(refuteCommand([claim, '-m', model]), {
  ...SIZE,
  env: { ...process.env, TERM: 'xterm-256color', CI: '', CONTINUOUS_INTEGRATION: '', NO_COLOR: '' },
  onOutput: (text) => output.push({ text, atMs: performance.now() }),
}).exited;
const printed = output.map(({ text }) => text).join('');
if (code > 1) fail(`${printed.slice(-2000)}\nThe run reached no verdict, so nothing was recorded.`);

const run = output.slice(output.findIndex(({ text }) => text.includes(FIRST_FRAME)));
const root = dirname(dirname(fileURLToPath(import.meta.url)));
const shown = run.map(({ text }) => text).join('');
const path = [folder, `${homedir()}/`, `${root}/`].find((each) => each.length > 3 && shown.includes(each));
if (path) fail(`The run showed the path ${path}, so nothing was recorded.`);

const prompt = `\x1b[2m$\x1b[22m refute "${claim}" -m ${modelName}\r\n`;
const { svg, title } = await playBack([{ text: prompt, atMs: run[0]?.atMs ?? 0 }, ...run], {
  ...SIZE,
  subject: `A real run on ${modelName}`,
});
writeFileSync(`${root}/${PICTURE}`, svg);
console.log(`${PICTURE}, ${Math.round(svg.length / 1000)} kB: ${title}`);
