import { beforeAll, expect, test } from 'vitest';
import { knowing, LOOP, openReview } from '#testing/github/review-scene.js';
import { freshAction } from '#testing/github/runner.js';
import { SOUND } from '#testing/github/scene.js';
import { installPrograms } from '#testing/sandbox.js';

const action = freshAction();
beforeAll(() => installPrograms('bwrap'));

const PROBE = {
  lookups: [],
  path: 'probe.js',
  content: `import { writeFileSync } from 'node:fs';
import { total } from './src/cart.js';
let seen;
try { seen = total([{ price: 900 }]); } catch (error) { seen = error.name; }
const inputs = Object.keys(process.env).filter((name) => name.startsWith('INPUT_'));
writeFileSync(process.env.REFUTE_OBSERVED, [seen, ...inputs].join());
`,
  command: 'node probe.js',
  expected: '900',
  predicted: 'TypeError',
};

test("a pull request from the repository's own branch is proved, by a probe that gets no input of the step", async () => {
  const scene = await openReview(action, {
    base: { ...SOUND, 'package.json': '{ "type": "module" }\n' },
    script: (call) => (call.schema === 'probe' ? PROBE : knowing([LOOP])(call)),
  });
  const run = await scene.review({ prove: true });
  expect(run.report().findings).toMatchObject([
    { status: 'proved', proof: { control: 'before', observed: { change: 'TypeError', control: '900' } } },
  ]);
  for (const body of [scene.comment(), scene.github.reviewComments[0].body])
    expect(body).toMatch(/expected 900, got "?TypeError"?; before this change, 900.*node probe\.js/s);
});
