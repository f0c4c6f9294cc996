// A small shop with bugs to plant, and a scripted reviewer that sees whichever of them it is shown.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { modelServer } from './model-server.js';
import { itemText } from './replies.js';
import { refute } from './run-command.js';
import { gitRepo } from './scratch.js';

const bug = (file, title, sound, quote, extra = {}) => ({ file, title, sound, quote, ...extra });

export const LOOP = bug(
  'src/cart.js',
  'Reads past the end',
  'return items.at(-1);',
  'return items[items.length];',
);
export const PRICE = bug('src/price.js', 'No discount', 'return price * 0.9;', 'return price * 1.0;');
export const LOGIN = bug('src/login.js', 'Lets anyone in', 'return user !== null;', 'return user !== 0;');
const BUGS = [LOOP, PRICE, LOGIN];

/** The bug's file, with `line` as its second line. */
export const fileWith = ({ file }, line) => ({
  [file]: `export default (items, price, user) => {\n  ${line}\n};\n`,
});
export const planted = (...bugs) => Object.assign({}, ...bugs.map((each) => fileWith(each, each.quote)));
export const mended = (...bugs) => Object.assign({}, ...bugs.map((each) => fileWith(each, each.sound)));

export const objection = ({ file, title, quote, severity = 'major' }) => ({
  title,
  explanation: `${title}, as the line shows.`,
  trigger: 'Any call shows it.',
  severity,
  confidence: 0.9,
  citation: { file, line: 2, quote },
});
export const raises = (...bugs) => ({ lookups: [], objections: bugs.map(objection) });
export const looksUp = (...lookups) => ({ lookups, objections: [] });

/** Refuters raise the bugs that the diff adds. The examiner overrules one that `dir` no longer has. */
export function reviewer(dir) {
  let take = 1;
  const bugIn = (item) => BUGS.find(({ title }) => item.includes(title));
  const ruleOn = (id, item) => {
    const known = bugIn(item);
    const isGone =
      known &&
      item.includes('last review') &&
      !readFileSync(join(dir, known.file), 'utf8').includes(known.quote);
    return isGone
      ? {
          id,
          rationale: 'It is mended.',
          verdict: 'overruled',
          citation: { file: known.file, line: 2, quote: known.sound },
        }
      : {
          id,
          rationale: 'It is so.',
          verdict: 'upheld',
          citation: null,
          fix: 'Put it back.',
          replacement: known?.sound,
        };
  };
  return ({ schema, prompt, ids }) => {
    if (schema === 'rulings') {
      const itemOf = (id) => itemText(prompt, id);
      const twinOf = (id) =>
        ids
          .slice(0, ids.indexOf(id))
          .find((other) => bugIn(itemOf(id)) && bugIn(itemOf(other)) === bugIn(itemOf(id)));
      take += 1;
      return {
        lookups: [],
        rulings: ids.map((id) => ({ ...ruleOn(id, itemOf(id)), sameAs: twinOf(id) })),
        leads: [],
      };
    }
    const added = prompt.split('\n').filter((line) => /^\+\d+\|/.test(line));
    const seen = BUGS.filter(({ quote }) => added.some((line) => line.includes(quote)));
    // A real model words it anew in each review.
    return raises(...seen.map((each) => ({ ...each, title: `${each.title} (take ${take})` })));
  };
}

/** The sound shop on `main`, and the branch `topic` checked out. `scene.script` may be replaced between runs. */
export async function openShop(files = {}) {
  const repo = gitRepo({ ...mended(...BUGS), ...files });
  repo.git('checkout', '-qb', 'topic');
  const model = await modelServer((call, response) => scene.script(call, response));
  const scene = {
    ...repo,
    model,
    script: reviewer(repo.dir),
    read: (path) => readFileSync(join(repo.dir, path), 'utf8'),
    /** The result also has the calls of this run, and all that they sent. */
    async run(args, { env, ...options } = {}) {
      const earlier = model.calls.length;
      const result = await refute(args, { cwd: repo.dir, env: { ...model.env, ...env }, ...options });
      const calls = model.calls.slice(earlier);
      return { ...result, calls, sent: calls.map(({ prompt }) => prompt).join('\n') };
    },
    review: (args = [], options = {}) => scene.run(['review', '--json', ...args], options),
  };
  return scene;
}

/** Each finding's file and status, sorted. */
export const statuses = (run) =>
  run
    .json()
    .findings.map(({ location, status }) => `${location.file} ${status}`)
    .sort();
