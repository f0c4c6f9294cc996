// A pull request in review mode, and a scripted reviewer that knows some bugs by sight.
import { rules } from '../replies.js';
import { BUG, openScene, SHOT } from './scene.js';

export const MENDED = 'for (let i = 0; i < items.length; i++) {';
export const LOOP = { file: 'src/cart.js', quote: BUG, title: SHOT, replacement: MENDED };

export const raises = (...bugs) => ({
  lookups: [],
  objections: bugs.map(({ file, quote, title, line = 1, severity = 'major' }) => ({
    title,
    explanation: 'It goes wrong.',
    trigger: 'Any call shows it.',
    severity,
    confidence: 0.8,
    citation: { file, line, quote },
  })),
});

/** The text that the examiner is given for one item. */
export const itemIn = ({ prompt }, id) => prompt.slice(prompt.lastIndexOf(id)).split('\nCites ')[0];

/** Refuters raise each bug whose line they are shown. The examiner upholds it, until it has a `mendedBy` line. */
export const knowing = (bugs) => (call) => {
  if (call.schema === 'objections')
    return raises(...bugs.filter(({ quote }) => call.lens !== 'summary' && call.prompt.includes(quote)));
  const rulings = call.ids.flatMap((id) => {
    const { file, mendedBy, replacement } = bugs.find(({ title }) => itemIn(call, id).includes(title));
    const [verdict, details] = mendedBy
      ? ['overruled', { citation: { file, line: 1, quote: mendedBy } }]
      : ['upheld', { fix: 'Mend the line.', replacement }];
    return rules([id], verdict, details).rulings;
  });
  return { lookups: [], rulings, leads: [] };
};

/** As `openScene`. `review` runs the step in review mode, on a fresh checkout unless `workspace` is given. */
export async function openReview(action, options = {}) {
  const scene = await openScene(action, { script: knowing([LOOP]), ...options });
  return Object.assign(scene, {
    async review(inputs = {}, step = {}) {
      const before = scene.model.calls.length;
      const workspace = step.workspace ?? scene.pull.checkout();
      const run = await scene.run({ mode: 'review', ...inputs }, { ...step, workspace });
      return { ...run, calls: scene.model.calls.slice(before) };
    },
  });
}
