import { beforeAll, expect, test } from 'vitest';
import { apiChecker, fetchDescriptions, PRODUCTS } from '#testing/github/api-description.js';
import { knowing, LOOP } from '#testing/github/review-scene.js';
import { ROUTES } from '#testing/github/routes.js';
import { freshAction, queueEvent } from '#testing/github/runner.js';
import { BUGGY, FIXED, filler, numbered, openScene, SOUND } from '#testing/github/scene.js';

const action = freshAction();
beforeAll(fetchDescriptions);

// The stand-in fails every test on a request outside ROUTES, so covering those covers the Action.
test.each(PRODUCTS)('every kind of request, and its answer, fits the description of %s', async (product) => {
  const scene = await openScene(action, {
    base: { ...SOUND, 'before.js': filler(9), '.refute/rules.md': 'Count from zero.\n' },
    enterprise: product.startsWith('ghes'),
    user: { login: 'maintainer', type: 'User' },
  });
  for (const text of numbered(101, String)) scene.github.say(text);
  await scene.run();
  await scene.run({}, { event: queueEvent(scene.pull) });
  scene.pull.push({ ...BUGGY, 'before.js': null, 'after.js': filler(9), 'huge.js': filler(21_000, 'h') });
  await scene.run();
  const bug = { ...LOOP };
  scene.script = knowing([bug]);
  const inReviewMode = { mode: 'review', 'comment-id': 'review', ignore: 'huge.js' };
  await scene.run(inReviewMode);
  bug.mendedBy = 'for (let i = items.length - 1; i >= 0; i--) {';
  scene.pull.push(FIXED);
  await scene.run(inReviewMode);
  const { calls } = scene.github;

  const check = apiChecker(product);
  expect(new Set(calls.map(({ id }) => id))).toEqual(new Set(Object.keys(ROUTES)));
  expect(calls.flatMap(check)).toEqual([]);
  for (const { headers } of calls) expect(headers['x-github-api-version']).toBe('2022-11-28');

  const [review] = scene.github.callsTo('pulls/create-review');
  const wrong = {
    ...review,
    body: { event: 'COMMENTED', comments: [{ path: 'a', line: '3', sides: 'LEFT' }] },
  };
  expect(check(wrong)).toHaveLength(4);
});
