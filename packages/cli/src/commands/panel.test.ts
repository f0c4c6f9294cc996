import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sendJson } from '#testing/http-server.js';
import { modelServer } from '#testing/model-server.js';
import { abstains, holds, objects, rules } from '#testing/replies.js';
import { refute } from '#testing/run-command.js';
import { gitRepo, scratchDir } from '#testing/scratch.js';

const CLAIM = ['Every prime is odd.'];
const DIFF = ['--pr', '-'];
const CHANGE =
  '--- a/mean.js\n+++ b/mean.js\n@@ -1,3 +1,3 @@\n assert(list.length > 0);\n-if (!list.length) return 0;\n+return sum(list) / list.length;\n done();\n';
const LENSES = ['correctness', 'evidence', 'edgecases', 'security', 'consistency', 'feasibility'];
const cite = (quote) => ({ citation: { file: 'mean.js', line: 40, quote } });
const VOTES = {
  h: holds(),
  a: abstains(),
  o: objects(),
  m: objects({ severity: 'minor' }),
  F: objects({ severity: 'fatal', confidence: 0.8 }),
  f: objects({ severity: 'fatal', confidence: 0.79 }),
  s: objects({ abstain: true }),
  c: objects(cite('return sum(list) / list.length;')),
  i: objects(cite('an invented line')),
  e: 'It looks fine to me.',
};
const EXAMINERS = {
  upholds: (ids) => rules(ids, 'upheld'),
  overrules: (ids) => rules(ids, 'overruled'),
  'overrules with code': (ids) => rules(ids, 'overruled', cite('assert(list.length > 0);')),
  'overrules with removed code': (ids) => rules(ids, 'overruled', cite('if (!list.length) return 0;')),
  wavers: (ids) => rules(ids, 'unresolved'),
  fails: () => 'Hard to say.',
};
const EXIT = { survived: 0, refuted: 1, inconclusive: 2 };

/** `votes` has a letter of `VOTES` for each lens. */
async function panel(votes, args, examiner = 'upholds') {
  const server = await modelServer(({ lens, ids }) =>
    lens ? VOTES[votes[LENSES.indexOf(lens)]] : EXAMINERS[examiner](ids),
  );
  return {
    ...(await refute([...args, '-n', `${votes.length}`], { env: server.env, input: CHANGE })),
    server,
  };
}

describe('the rules of aggregation', () => {
  it.each([
    ['no quorum, even with a fatal objection', 'Fheee', CLAIM, 'unasked', 'inconclusive'],
    ['a bare quorum', 'hhhee', CLAIM, 'unasked', 'survived'],
    ['all abstain', 'aaaae', CLAIM, 'unasked', 'inconclusive'],
    ['a confident fatal objection', 'Fhhhh', CLAIM, 'upholds', 'refuted'],
    ['a less confident one', 'fhhhh', CLAIM, 'unasked', 'survived'],
    ['a majority', 'ooohh', CLAIM, 'upholds', 'refuted'],
    ['a minority', 'oohhh', CLAIM, 'unasked', 'survived'],
    ['a majority of those who do not abstain', 'oohaa', CLAIM, 'upholds', 'refuted'],
    ['objections with a stray abstention', 'ssshh', CLAIM, 'upholds', 'refuted'],
    ['nitpicks', 'mmmmm', CLAIM, 'unasked', 'survived'],
    ['a panel of one', 'o', CLAIM, 'upholds', 'refuted'],
    ['a threshold reached', 'ohhhh', [...CLAIM, '--threshold', '1'], 'upholds', 'refuted'],
    ['a threshold missed', 'ooohh', [...CLAIM, '--threshold', '4'], 'unasked', 'survived'],
    ['a threshold above the valid votes', 'hhhee', [...CLAIM, '--threshold', '4'], 'unasked', 'inconclusive'],
    ['objections overruled', 'Foooo', CLAIM, 'overrules', 'survived'],
    ['objections unexamined', 'ooohh', [...CLAIM, '--no-examine'], 'unasked', 'refuted'],
    ['a majority left unresolved', 'ooohh', CLAIM, 'wavers', 'refuted'],
    ['a majority whose examiner fails', 'ooohh', CLAIM, 'fails', 'refuted'],
    ['the only lens with a bearing, upheld', 'oaaaa', CLAIM, 'upholds', 'refuted'],
    ['the only lens with a bearing, unresolved', 'oaaaa', CLAIM, 'wavers', 'survived'],
    ['one cited objection to a diff, upheld', 'chhhh', DIFF, 'upholds', 'refuted'],
    ['the same, unresolved', 'chhhh', DIFF, 'wavers', 'survived'],
    ['the same, with a threshold', 'chhhh', [...DIFF, '--threshold', '2'], 'unasked', 'survived'],
    ['the same, when the examiner fails', 'chhhh', DIFF, 'fails', 'inconclusive'],
    ['one uncited objection to a diff', 'ohhhh', DIFF, 'unasked', 'survived'],
    ['an objection whose citation fails', 'ihhhh', DIFF, 'unasked', 'inconclusive'],
    ['citations where there is no code', 'iiihh', CLAIM, 'upholds', 'refuted'],
    ['objections to a diff, overruled with code', 'ccchh', DIFF, 'overrules with code', 'survived'],
    ['the same, overruled without code', 'ccchh', DIFF, 'overrules', 'refuted'],
    ['the same, overruled with removed code', 'ccchh', DIFF, 'overrules with removed code', 'refuted'],
  ])('%s (%s)', async (_, votes, args, examiner, outcome) => {
    const run = await panel(votes, [...args, '--json'], examiner);
    const reduced = /e/.test(votes) || examiner === 'fails' || (args === DIFF && /i/.test(votes));
    expect(run.json()).toMatchObject({ outcome, results: [{ outcome, reduced }] });
    expect(run.code).toBe(EXIT[outcome]);
    expect(run.server.calls.some(({ schema }) => schema === 'rulings')).toBe(examiner !== 'unasked');
  });
});

it('lets an objection stand when the examiner fails before its last word', async () => {
  const { env } = await modelServer(({ lens, ids, messages }, response) => {
    if (lens) return objects();
    if (messages.length > 2) return sendJson(response, 400, { error: { message: 'No' } });
    return { ...rules(ids, 'overruled'), lookups: [{ action: 'search', query: 'prime' }] };
  });
  const run = await refute([...CLAIM, '--repo', gitRepo({}).dir, '--json'], { env });
  expect(run.json().results).toMatchObject([{ outcome: 'refuted', reduced: true }]);
});

describe('the report', () => {
  it('opens with the verdict and the kill shot, and closes with the cost', async () => {
    const { stdout, stderr } = await panel('oooha', CLAIM);
    const lines = stdout.trim().split('\n');
    expect(lines.slice(0, 2)).toEqual([
      'REFUTED: 3/5 refuters object, score 0.70',
      'Kill shot: 2 is an even prime.',
    ]);
    expect(stdout).toMatch(/security +holds +0\.90.*\n +consistency +abstained/);
    expect(lines.at(-1)).toMatch(/^Cost: 6 calls, .* on scripted$/);
    expect(stderr).not.toContain('REFUTED');
  });

  it('shows an overruled objection with the reason', async () => {
    const { stdout } = await panel('Fhhhh', CLAIM, 'overrules');
    expect(stdout).toMatch(/^SURVIVED/);
    expect(stdout).toMatch(/correctness +overruled.*2 is an even prime/);
    expect(stdout).toContain('Overruled (correctness): Ruled overruled.');
  });

  it('corrects the line of a citation', async () => {
    const [result] = (await panel('chhhh', [...DIFF, '--json'])).json().results;
    expect(result.target).toMatchObject({ kind: 'diff', files: [{ path: 'mean.js', added: 1, removed: 1 }] });
    expect(result.votes[0].citation).toMatchObject({ file: 'mean.js', line: 2 });
  });

  it('is saved with -o, and shown again without a model', async () => {
    const file = join(scratchDir(), 'new', 'report.json');
    expect(await panel('ooohh', [...CLAIM, '-o', file, '--no-fail'])).toMatchObject({ code: 0, stdout: '' });
    expect(JSON.parse(readFileSync(file, 'utf8')).outcome).toBe('refuted');
    expect((await refute(['show', file])).stdout).toBe((await panel('ooohh', CLAIM)).stdout);
  });

  it('carries no control code from a model or a diff', async () => {
    const { env } = await modelServer(() => objects({ killShot: '\x1b[2Jgone\x07' }));
    const input = CHANGE.replaceAll('mean.js', 'mean\x1b]0;x\x07.js');
    const { stdout, stderr } = await refute([...DIFF, '--no-examine'], { env, input });
    expect(stdout).toContain('gone');
    expect([...(stdout + stderr)].filter((character) => character < ' ' && character !== '\n')).toEqual([]);
  });
});

describe('the panel', () => {
  it('is capped at the lenses there are, with a notice', async () => {
    const { env, calls } = await modelServer(() => holds());
    expect((await refute([...CLAIM, '-n', '9'], { env })).stderr).toContain('capped at 6');
    expect(calls.map(({ lens }) => lens).sort()).toEqual(LENSES.toSorted());
  });

  it('takes a lens from a file', async () => {
    const { env, calls } = await modelServer(() => holds());
    const cwd = scratchDir({ 'House Style.md': '\ufeffLook for floats that hold money.\r\n' });
    await refute([...CLAIM, '--lenses', 'Security', '--lens-file', 'House Style.md'], { env, cwd });
    expect(calls.map(({ prompt }) => prompt.slice(prompt.lastIndexOf('Lens: '))).sort()).toEqual([
      'Lens: house-style\nLook for floats that hold money.',
      expect.stringMatching(/^Lens: security\n/),
    ]);
  });

  it('names a retired model and goes on without it, with the examiner that was asked for', async () => {
    const { env, calls } = await modelServer(({ model, lens, ids }, response) => {
      if (model === 'retired') return sendJson(response, 404, { error: { message: 'No such model' } });
      return lens ? objects() : rules(ids, 'upheld');
    });
    const run = await refute([...CLAIM, '--models', 'good,retired', '--examiner', 'judge'], { env });
    expect(run.code).toBe(1);
    expect(run.stdout).toMatch(/reduced panel[\s\S]*evidence +retired +error/);
    expect(calls.at(-1).model).toBe('judge');
  });
});
