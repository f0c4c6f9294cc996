import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { debaters } from '#testing/debaters.js';
import { completion } from '#testing/model-calls.js';
import { describeCall } from '#testing/model-server.js';
import { holds } from '#testing/replies.js';
import {
  LOGIN,
  LOOP,
  looksUp,
  mended,
  openShop,
  PRICE,
  planted,
  raises,
  statuses,
} from '#testing/review-scene.js';
import { refute } from '#testing/run-command.js';
import { scratchDir } from '#testing/scratch.js';

const readsFirst =
  (path) =>
  ({ messages }) =>
    messages.length > 2 ? raises() : looksUp({ action: 'read', path });

describe('a change', () => {
  it.each([
    [[], [LOOP, LOGIN, PRICE]],
    [
      ['--base', 'HEAD'],
      [LOGIN, PRICE],
    ],
    [['--staged'], [PRICE]],
    [['main..topic'], [LOOP]],
    [['HEAD'], [LOOP]],
    [['main'], []],
  ])('named by %j holds just its own bugs', async (args, bugs) => {
    const shop = await openShop();
    shop.commit(planted(LOOP));
    shop.write(planted(PRICE));
    shop.git('add', '-A');
    shop.write(planted(LOGIN));
    const run = await shop.review(args, { cwd: join(shop.dir, 'src') });
    expect(statuses(run)).toEqual(bugs.map(({ file }) => `${file} upheld`));
    expect(run.code).toBe(bugs.length > 0 ? 1 : 0);
  });

  it('that is a merge brings what it merged', async () => {
    const shop = await openShop();
    shop.commit(planted(LOOP));
    shop.git('checkout', '-q', 'main');
    shop.commit(planted(PRICE));
    shop.git('merge', '-q', '--no-edit', 'topic');
    expect(statuses(await shop.review(['HEAD']))).toEqual(['src/cart.js upheld']);
  });

  it.each(['--staged', 'HEAD', 'main..topic'])(
    'named by %s sends nothing of the working tree',
    async (name) => {
      const shop = await openShop({ 'notes.txt': 'as committed\n', 'AGENTS.md': 'A committed rule.' });
      shop.commit(planted(LOOP));
      shop.write(planted(PRICE));
      shop.git('add', '-A');
      shop.write({ 'notes.txt': 'UNSAVED\n', 'AGENTS.md': 'UNSAVED', '.refute/lenses/a.md': 'UNSAVED' });
      shop.script = readsFirst('notes.txt');
      const { sent } = await shop.review([name]);
      expect(sent).toMatch(/A committed rule.*as committed/s);
      expect(sent).not.toContain('UNSAVED');
    },
  );

  it.each(['main', 'topic'])('from --pr is read as applied, on a checkout of %s', async (branch) => {
    const shop = await openShop();
    shop.commit(planted(LOOP));
    shop.git('checkout', '-q', branch);
    shop.script = readsFirst(LOOP.file);
    const { calls } = await shop.review(['--pr', '-'], { input: shop.git('diff', 'main', 'topic') });
    const lookedUp = calls.at(-1).messages.at(-1).content;
    expect(lookedUp).toContain(LOOP.quote);
    expect(lookedUp).not.toContain(LOOP.sound);
  });

  it('with no repository is reviewed alone, and the report says so', async () => {
    const shop = await openShop();
    shop.commit(planted(LOOP));
    const run = await shop.run(['review', '--pr', '-'], {
      input: shop.git('diff', 'main'),
      cwd: scratchDir(),
    });
    expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining('the diff alone') });
  });

  it('that is empty is skipped, and needs no model', async () => {
    const run = await refute(['review', '--json'], { cwd: (await openShop()).dir });
    expect([run.code, run.json().outcome]).toEqual([0, 'skipped']);
  });

  it('against a base that is behind its upstream gets a warning', async () => {
    const shop = await openShop();
    shop.commit(planted(LOOP));
    shop.git('branch', 'upstream');
    shop.git('branch', '-u', 'upstream', 'main');
    expect((await shop.review(['--base', 'main'])).stderr).toMatch(/behind/);
  });
});

it.each([
  [['--pr', '12'], 'gh pr diff 12 | refute review --pr -'],
  [['--staged', '--base', 'main'], 'in one way'],
  [['nowhere'], 'nowhere'],
  [['--base', 'nowhere'], 'nowhere'],
  [['--pr', '-', '--summary', '-'], 'Only one input'],
  [['--summary', 'missing.md'], 'missing.md'],
  [['--summary', '-'], 'empty'],
  [['--fail-on', 'high'], 'fatal, major'],
  [['--threshold', '2'], 'does not take --threshold'],
  [['--save-proofs', 'proofs'], '--save-proofs needs --prove'],
])('refuses %j before any call', async (args, why) => {
  const shop = await openShop();
  shop.commit(planted(LOOP));
  const run = await shop.review(args);
  expect(run).toMatchObject({ code: 2, stdout: '', calls: [], stderr: expect.stringContaining(why) });
  expect(run.stderr).not.toMatch(/\n +at /);
});

it('fails at --fail-on or above, and still lists what is below', async () => {
  const shop = await openShop();
  shop.commit(planted(LOOP));
  const run = await shop.review(['--fail-on', 'fatal']);
  expect([run.code, statuses(run)]).toEqual([0, ['src/cart.js upheld']]);
});

it('fails a summary that claims a test which does not exist, and shows it to one refuter', async () => {
  const claim = 'I added a test for the empty cart.';
  const shop = await openShop();
  shop.commit({ 'src/new.js': 'export {};\n' });
  const usual = shop.script;
  shop.script = (call) =>
    call.lens === 'summary' ? raises({ file: 'summary', title: 'No such test', quote: claim }) : usual(call);
  const run = await shop.review(['--summary', '-'], { input: `\ufeffDone.\r\n${claim}\r\n` });
  expect(run.code).toBe(1);
  expect(run.json().findings).toMatchObject([{ quote: claim, refuters: ['summary'] }]);
  const told = run.calls.filter(({ schema, prompt }) => schema === 'objections' && prompt.includes(claim));
  expect(told.map(({ lens }) => lens)).toEqual(['summary']);
});

it('takes its own summary, report and cache in the working tree for no part of the change', async () => {
  const shop = await openShop();
  shop.write({ ...planted(LOOP), 'done.md': 'All is DONE.\n' });
  shop.script = ({ messages }) =>
    messages.length > 2
      ? raises()
      : looksUp({ action: 'read', path: 'done.md' }, { action: 'search', query: 'All is' });
  const args = ['review', '--summary', 'done.md', '-o', 'review.md', '--cache', 'replies'];
  const { calls } = await shop.run(args);
  expect(new Set(calls.filter(({ prompt }) => prompt.includes('DONE')).map(({ lens }) => lens))).toEqual(
    new Set(['summary']),
  );
  expect(await shop.run(args)).toMatchObject({ code: 0, calls: [] });
});

describe('paying less', () => {
  it('foresees its calls with --dry-run, with no key, and remembers nothing', async () => {
    const shop = await openShop();
    shop.commit(planted(LOOP));
    const run = await refute(['review', '--dry-run', '--json'], { cwd: shop.dir });
    expect([run.code, run.json().estimate.calls]).toEqual([0, 2]);
    expect(existsSync(join(shop.dir, '.git/refute'))).toBe(false);
  });

  it('asks nothing twice with --cache, and caps replies with --max-output-tokens', async () => {
    const shop = await openShop();
    shop.commit(planted(LOOP));
    const args = ['HEAD', '--cache', scratchDir(), '--max-output-tokens', '777'];
    const first = await shop.review(args);
    const second = await shop.review(args);
    expect([second.calls, second.json().findings]).toEqual([[], first.json().findings]);
    expect(JSON.stringify(shop.model.requests[0].body)).toMatch(/"max_\w*tokens":777/);
  });

  it('goes through the hunt and the examination in rounds of batch files', async () => {
    const shop = await openShop();
    shop.commit(planted(LOOP));
    const [cache, calls, results] = ['cache', 'calls', 'results'].map((name) => join(scratchDir(), name));
    const runBatch = () => {
      const asked = readFileSync(calls, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      const answers = asked.map(({ custom_id, body }) => {
        const answer = completion(JSON.stringify(shop.script(describeCall(body))));
        return JSON.stringify({ custom_id, response: { status_code: 200, body: answer } });
      });
      writeFileSync(results, answers.join('\n'));
      return asked.length;
    };
    const args = ['review', '-m', 'openai:m', '--cache', cache, '--batch-out', calls];
    const round = async (...more) => (await refute([...args, ...more], { cwd: shop.dir })).code;
    expect([await round(), runBatch()]).toEqual([2, 2]);
    expect([await round('--batch-in', results), runBatch()]).toEqual([2, 1]);
    expect(await round('--batch-in', results)).toBe(1);
  });
});

it('prints what finished on Ctrl-C, and reads the rest next time', async () => {
  const shop = await openShop();
  shop.commit(planted(LOOP));
  const usual = shop.script;
  shop.script = () => {};
  const running = refute(['review', '--json'], { cwd: shop.dir, env: shop.model.env });
  await vi.waitUntil(() => shop.model.calls.length > 0, { timeout: 50_000 });
  running.child.kill('SIGINT');
  const run = await running;
  expect([run.code, run.json().outcome]).toEqual([130, 'inconclusive']);
  shop.script = usual;
  expect(statuses(await shop.review())).toEqual(['src/cart.js upheld']);
});

it('is shown again by a bare show, and its standing findings go to verify and spar', async () => {
  const shop = await openShop();
  expect(await shop.run(['show'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('refute review'),
  });
  shop.commit(planted(LOOP, PRICE));
  await shop.review();
  shop.commit(mended(PRICE));
  const { stdout: input } = await shop.review();

  const shown = await shop.run(['show']);
  expect(shown).toMatchObject({ code: 0, calls: [] });
  expect(shown.stdout).toMatch(/1 still open, 1 fixed.*src\/cart\.js:2.*items\.length.*Put it back/s);
  expect((await shop.run(['verify', '-', '--json'], { input })).json().findings).toHaveLength(1);
  shop.script = debaters();
  expect((await shop.run(['spar', '-', '--json'], { input })).json().findings).toHaveLength(1);
});

it('is pointed to by the panel in one line, and after -- is a claim', async () => {
  const shop = await openShop();
  shop.commit(planted(LOOP));
  shop.script = () => holds();
  expect((await shop.run(['--base', 'main'])).stderr.match(/^.*refute review.*$/gm)).toHaveLength(1);
  const claim = await shop.run(['--json', '--', 'review']);
  expect(claim.json().results).toMatchObject([{ target: { kind: 'claim' } }]);
});
