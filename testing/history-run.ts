import { join } from 'node:path';
import { toJsonl } from './eval-run.js';
import { historyRepo, source } from './history.js';
import { modelServer } from './model-server.js';
import { refuteEval } from './run-command.js';
import { scratchDir } from './scratch.js';

const TAX = 'export const tax = 19;';
const objection = (title, file, line, quote, severity = 'major') => ({
  title,
  explanation: `${title}, as the line shows.`,
  trigger: 'Any order.',
  severity,
  confidence: 0.9,
  citation: { file, line, quote },
});
const priceLine = (title, line, severity) =>
  objection(title, 'price.mjs', line, `export const price${line} = ${line};`, severity);

/**
 * A model with known faults. The plain reviewer objects beside the bug for another reason, twice, and to the quiet
 * commit. Refuters search the repository, and then name the bug. The judge tells these apart by their titles.
 */
export function playShop({ prompt, messages, lens, schema, ids }) {
  if (schema === 'judgement') {
    const findings = [...prompt.matchAll(/^Finding (F\d+).*\n.*\n(.*)/gm)].map(([, id, title]) => ({
      id,
      rationale: 'Read it.',
      isBug: title.includes('Tax'),
      sameAs: title.includes('again') ? 'F1' : 'none',
      truth: title.includes('Tax') ? 'true' : 'false',
    }));
    return { lookups: [], findings };
  }
  if (schema === 'rulings') {
    const rulings = ids.map((id) => ({ id, rationale: 'So it is.', verdict: 'upheld', citation: null }));
    return { lookups: [], leads: [], rulings };
  }
  const isFlawed = prompt.includes('price1 = 1');
  if (!lens) {
    const objections = isFlawed
      ? [priceLine('Slow', 6), priceLine('Slow again', 7, 'minor')]
      : [objection('Odd stock', 'stock.mjs', 2, 'export const stock2 = 2;')];
    return { lookups: [], objections };
  }
  if (messages.length === 2) return { lookups: [{ action: 'search', query: 'tax' }], objections: [] };
  return { lookups: [], objections: isFlawed ? [objection('Tax is no share', 'price.mjs', 5, TAX)] : [] };
}

/** A shop with a quiet commit, a flawed one and its fix. `run` evaluates them from inside it, into `out`. */
export async function shopBench(script = playShop) {
  const repo = historyRepo({ 'price.mjs': 'export const tax = 0.19;\n' });
  const quiet = repo.commit('Add stock, QUIET-SUBJECT', { 'stock.mjs': source('stock', 9) });
  const flawed = repo.commit('Add prices, FLAWED-SUBJECT', { 'price.mjs': source('price', 20, { 5: TAX }) });
  const fix = repo.commit('Fix it', { 'price.mjs': source('price', 20, { 5: 'const tax = LATER;' }) });
  const known = { fix, file: 'price.mjs', lines: [5], bug: 'KNOWN-BUG: the tax is a percentage.' };
  const items = [
    { repo: 'acme/shop', commit: flawed, label: 'flawed', split: 'test', ...known },
    { repo: 'acme/shop', commit: quiet, label: 'sound', split: 'dev' },
  ];
  const dir = scratchDir({ 'items.jsonl': toJsonl(items) });
  const path = (name) => join(dir, name);
  const server = await modelServer(script);
  const cli = (...args) => refuteEval(args, { cwd: repo.dir, env: server.env });
  const run = (...flags) => cli('run', path('items.jsonl'), '--out', path('out'), ...flags);
  const score = async (arm) => (await cli('score', path('out'), '--arm', arm, '--json')).json();
  return { repo, items, server, path, cli, run, score };
}
