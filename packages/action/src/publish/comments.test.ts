import { describe, expect, test } from 'vitest';
import { invalid } from '#testing/github/routes.js';
import { freshAction, pullEvent } from '#testing/github/runner.js';
import {
  BUG,
  BUGGY,
  cites,
  FIXED,
  filler,
  numbered,
  openScene,
  panel,
  SHOT,
  SOUND,
} from '#testing/github/scene.js';
import { JOB_USER } from '#testing/github/server.js';

const action = freshAction();
const CART = BUGGY['src/cart.js'];
const ANNOTATION = { file: 'src/cart.js', line: '3', message: SHOT };

describe('the summary comment', () => {
  test('is found past 100 others, and those that quote its marker are left alone', async () => {
    const scene = await openScene(action);
    await scene.run();
    const own = scene.github.comments.pop();
    scene.github.say(own.body);
    scene.github.say(own.body, { login: 'other-app[bot]', type: 'Bot' });
    scene.github.say(own.body, null);
    scene.github.say(`Another job says:\n${own.body}`, JOB_USER);
    for (const text of numbered(230, String)) scene.github.say(text);
    const others = structuredClone(scene.github.comments);
    scene.github.comments.push(own);

    scene.pull.push(FIXED);
    await scene.run();
    expect(scene.github.comments).toEqual([...others, { ...own, body: expect.stringContaining('SURVIVED') }]);
  });

  test.each([
    { login: 'maintainer', type: 'User' },
    { login: 'checks[bot]', type: 'Bot' },
  ])('is edited when the token is that of $login', async (user) => {
    const scene = await openScene(action, { user });
    await scene.run();
    const quote = `> ${scene.comment()}`;
    scene.github.say(quote, user);
    scene.pull.push(FIXED);
    await scene.run();
    expect(scene.github.comments.map(({ body }) => body)).toEqual([
      expect.stringContaining('SURVIVED'),
      quote,
    ]);
  });

  test('of each job is its own, even where one id begins the other', async () => {
    const scene = await openScene(action);
    const ids = ['api', 'api --> web'];
    await Promise.all(ids.map((id) => scene.run({ 'comment-id': id })));
    scene.pull.push(FIXED);
    await scene.run({ 'comment-id': 'api' });
    expect(scene.github.comments.map(({ body }) => /^.*\n## \w+/.exec(body)[0]).sort()).toEqual([
      '<!-- refute:v1 summary api -->\n## SURVIVED',
      '<!-- refute:v1 summary api%20--%3E%20web -->\n## REFUTED',
    ]);
  });

  test('is brought up to date twice where two racing runs each posted one', async () => {
    const scene = await openScene(action);
    await scene.run();
    scene.github.say(scene.comment(), JOB_USER);
    scene.pull.push(FIXED);
    await scene.run();
    expect(scene.github.comments.map(({ body }) => body.includes('SURVIVED'))).toEqual([true, true]);
  });

  test('is posted anew if it is deleted just before the edit', async () => {
    const scene = await openScene(action);
    await scene.run();
    scene.github.intercept('issues/update-comment', (serve) => scene.github.comments.pop() && serve());
    await scene.run();
    expect(scene.comment()).toContain('REFUTED');
  });

  test("is not overwritten by a slow run for an older commit, which reviews its own commit's diff", async () => {
    const scene = await openScene(action);
    const event = pullEvent(scene.pull);
    await scene.run();
    scene.pull.push(FIXED);
    await scene.run();
    const late = await scene.run({}, { event });
    expect(late.outputs.outcome).toBe('refuted');
    expect(scene.comment()).toContain('SURVIVED');
  });

  test('from an earlier version is still recognised, as are its inline comments', async () => {
    const { github, run, comment, pull } = await openScene(action);
    github.say('<!-- refute:v1 summary review -->\nOld.', JOB_USER);
    github.reviewComments.push({
      user: JOB_USER,
      body: '<!-- refute:v1 inline review d591d32ef980151f -->\nOld.',
      path: 'src/cart.js',
      original_line: 3,
      original_commit_id: pull.head,
    });
    await run();
    expect(comment()).toContain('REFUTED');
    expect(github.reviews).toEqual([]);
  });
});

describe('inline comments', () => {
  test('are not repeated when the line moves, is indented, or is objected to in other words', async () => {
    const scene = await openScene(action);
    await scene.run();
    const [own] = scene.github.reviewComments;
    scene.github.reviewComments.unshift(
      ...numbered(120, (id) => ({ ...own, id, side: 'LEFT', body: 'A remark.' })),
    );

    scene.pull.push({ 'src/cart.js': `${filler(20, 'top')}${CART.replace(BUG, `\t${BUG}`)}` });
    scene.script = panel({ security: cites(BUG, { killShot: 'Out of bounds.' }) });
    await scene.run();
    expect(scene.github.reviews).toHaveLength(1);
    expect(scene.comment()).toContain('src/cart.js:23');
  });

  // A resolved thread is listed like any other. One that is also outdated has no line.
  test('are not repeated once they are outdated', async () => {
    const scene = await openScene(action);
    await scene.run();
    scene.pull.push({ 'src/cart.js': `${FIXED['src/cart.js']}${BUG}\n` });
    await scene.run();
    expect(scene.github.callsTo('pulls/list-review-comments').at(-1).reply.body).toMatchObject([
      { line: null },
    ]);
    expect(scene.github.reviews).toHaveLength(1);
  });

  test("are not held back by a person's copy of one", async () => {
    const scene = await openScene(action);
    await scene.run();
    scene.github.reviewComments[0].user = { login: 'author', type: 'User' };
    await scene.run();
    expect(scene.github.reviews).toHaveLength(2);
  });

  test('go to a second line that reads like the first', async () => {
    const scene = await openScene(action);
    await scene.run();
    scene.pull.push({ 'src/cart.js': `${CART}${BUG}\n` });
    scene.script = panel({ correctness: cites(BUG), security: cites(BUG, {}, 'src/cart.js', 118) });
    await scene.run();
    expect(scene.places()).toEqual(['src/cart.js:3 RIGHT', 'src/cart.js:118 RIGHT']);
  });

  test('go only where GitHub takes them; the summary has the rest', async () => {
    const guard = 'if (!user.isAdmin) throw new Error();';
    const scene = await openScene(action, {
      base: { ...SOUND, 'src/admin.js': `${filler(5)}${guard}\n`, 'old name.js': filler(30, 'moved') },
      change: {
        ...BUGGY,
        'src/admin.js': filler(5),
        'old name.js': null,
        'né w.js': `${filler(30, 'moved')}dropAll();\n`,
      },
      script: panel({
        correctness: cites(BUG, {}, 'src/cart.js', 90),
        evidence: cites('const n101 = 101;', { killShot: 'Far from any hunk.' }, 'src/cart.js', 108),
        edgecases: cites('dropAll();', {}, 'né w.js', 31),
        security: cites(guard, {}, 'src/admin.js', 6),
        consistency: cites(`${BUG}\n    sum += items[i].price;\n  }\n  return sum;\n}\nconst n1 = 1;`, {
          killShot: 'Runs out of the hunk.',
        }),
      }),
    });
    const run = await scene.run({}, { workspace: scene.pull.checkout() });
    expect(run.warnings).toEqual([]);
    expect(scene.github.reviews).toHaveLength(1);
    expect(scene.places().sort()).toEqual(['né w.js:31 RIGHT', 'src/admin.js:6 LEFT', 'src/cart.js:3 RIGHT']);
    expect(scene.comment()).toContain('Far from any hunk. (src/cart.js:108)');
    expect(scene.comment()).toContain('Runs out of the hunk.');
  });

  test('that GitHub refuses with 422 become annotations, and nothing is posted twice', async () => {
    const scene = await openScene(action);
    scene.github.intercept('pulls/create-review', invalid('Line could not be resolved'));
    const run = await scene.run();
    expect(run.code).toBe(0);
    expect(run.warnings).toMatchObject([
      { message: expect.stringMatching(/inline comments were not posted.*422/) },
      ANNOTATION,
      ANNOTATION,
    ]);
    expect(scene.github.callsTo('pulls/create-review')).toHaveLength(1);
    expect(scene.comment()).toContain(SHOT);
  });
});

test('a token that cannot write gives annotations, and names the permission', async () => {
  const scene = await openScene(action, { canWrite: false });
  const run = await scene.run();
  expect(run).toMatchObject({ code: 0, outputs: { outcome: 'refuted' } });
  expect(run.warnings).toMatchObject([
    { message: expect.stringMatching(/403.*pull-requests: write/) },
    ANNOTATION,
    ANNOTATION,
  ]);
  expect(scene.github.callsTo('issues/create-comment')).toHaveLength(1);
  expect(run.summary).toContain(SHOT);
});

test('replies of any length fit the limits of comments', async () => {
  const long = cites(BUG, { killShot: '<'.repeat(40_000), explanation: '語<'.repeat(40_000) });
  const lenses = ['correctness', 'evidence', 'edgecases', 'security', 'consistency', 'feasibility'];
  const scene = await openScene(action, {
    script: panel(Object.fromEntries(lenses.map((lens) => [lens, long]))),
  });
  const run = await scene.run({ refuters: 6 });
  expect(run.warnings).toEqual([]);
  expect(scene.comment()).toMatch(/^<!-- refute.*REFUTED: 6\/6.*Cut to fit/s);
  expect(scene.places()).toHaveLength(1);
});
