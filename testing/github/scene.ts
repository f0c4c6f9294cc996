// A small pull request with one bug, a scripted model that sees it, and a GitHub to review it on.
import { expect } from 'vitest';
import { modelServer } from '../model-server.js';
import { holds, objects, rules } from '../replies.js';
import { pullRequest } from './pull-request.js';
import { pullEvent, runStep } from './runner.js';
import { githubServer } from './server.js';

export const KEY = 'key-for-the-model-server';
export const BUG = 'for (let i = 0; i <= items.length; i++) {';
export const SHOT = 'The loop reads one item past the end.';

export const numbered = (amount, make) => Array.from({ length: amount }, (_, index) => make(index + 1));
export const filler = (amount, name = 'n') => numbered(amount, (n) => `const ${name}${n} = ${n};\n`).join('');

/** The loop is on line 3, and line 108 is far from it. */
export const cart = (loop) =>
  `export function total(items) {\n  let sum = 0;\n  ${loop}\n    sum += items[i].price;\n  }\n  return sum;\n}\n${filler(110)}`;
export const SOUND = { 'src/cart.js': cart('for (let i = 0; i < items.length; i++) {') };
export const BUGGY = { 'src/cart.js': cart(BUG) };
export const FIXED = { 'src/cart.js': cart('for (let i = items.length - 1; i >= 0; i--) {') };

export const cites = (quote, extra = {}, file = 'src/cart.js', line = 3) =>
  objects({
    killShot: SHOT,
    explanation: 'The last turn reads undefined.',
    citation: { file, line, quote },
    ...extra,
  });

/** These lenses cast these votes, the others hold, and the examiner upholds everything. */
export const panel = (votes) => (call) =>
  call.schema === 'rulings' ? rules(call.ids, 'upheld') : (votes[call.lens] ?? holds());

/** Two lenses object for as long as the bug is in what they are shown. */
export const seesBug = (call) =>
  panel(call.prompt.includes(BUG) ? { correctness: cites(BUG), edgecases: cites(BUG) } : {})(call);

/** `scene.script` may be replaced between runs. Other options go to `githubServer`. */
export async function openScene(action, { base = SOUND, change = BUGGY, script = seesBug, ...options } = {}) {
  const pull = pullRequest(base);
  pull.push(change);
  const github = await githubServer(pull, options);
  const model = await modelServer((call, response) => scene.script(call, response));
  const scene = {
    pull,
    github,
    model,
    script,
    run: (inputs = {}, step = {}) =>
      runStep(action, {
        github,
        event: pullEvent(pull),
        inputs: { 'api-key': KEY, 'base-url': model.baseUrl, model: 'scripted', ...inputs },
        ...step,
      }),
    /** The body of the only comment. */
    comment() {
      expect(github.comments).toHaveLength(1);
      return github.comments[0].body;
    },
    /** Where the inline comments were put. */
    places: () =>
      github.reviewComments.map(({ path, original_line, side }) => `${path}:${original_line} ${side}`),
  };
  return scene;
}
