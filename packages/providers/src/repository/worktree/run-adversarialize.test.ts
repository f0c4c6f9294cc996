import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MockClient, runAdversarialize } from '@refute/core';
import { withWorktree } from '@refute/providers';
import { expect, it } from 'vitest';
import { describeCall } from '#testing/model-server.js';
import { rules } from '#testing/replies.js';
import { gitRepo, scratchDir } from '#testing/scratch.js';

const SOURCE = 'const add = (a, b) => a - b;\n';
const write = (path, newText) => ({ path, action: 'write', oldText: '', newText });
const edits = (...list) => ({ lookups: [], edits: list, report: 'Done.', done: true });
const found = (...findings) => ({ lookups: [], explanation: '', findings });
const adding = (operator) => write('sum.js', SOURCE.replace('-', operator));

async function adversarialize(script) {
  const { dir } = gitRepo({ 'sum.js': SOURCE });
  const roles = { adversary: () => found(), judge: ({ ids }) => rules(ids, 'upheld'), ...script };
  const client = new MockClient((request) => roles[request.speaker.role](describeCall(request)));
  const env = { PATH: process.env.PATH, HOME: scratchDir() };
  const report = await withWorktree({ cwd: dir, env }, (worktree) =>
    runAdversarialize(client, 'Make add add.', { worktree, apply: true }),
  );
  return { report, calls: client.calls, source: readFileSync(join(dir, 'sum.js'), 'utf8') };
}

it('mends what the judge accepts, and applies the result', async () => {
  const { report, calls, source } = await adversarialize({
    worker: () => edits(adding('*')),
    adversary: () =>
      found({ file: 'sum.js', line: 1, problem: 'It multiplies.', fix: 'Add.', about: 'work' }),
    reconciler: () => edits(adding('+')),
  });
  expect(report).toMatchObject({ outcome: 'done', reviewed: true, findings: [{ ruling: 'accepted' }] });
  expect(source).toContain('a + b');
  const { rulings, leads } = calls.find(({ speaker }) => speaker.role === 'judge').schema.schema.properties;
  expect(rulings.items.required).toEqual(['id', 'rationale', 'verdict', 'citation']);
  expect(leads.items.required).toEqual(['title', 'description', 'citation']);
});

it.each([
  ['the only edit is refused', [write('../out.js', 'x')], /was refused, so no file changed/],
  ['the adversary sees none of it', [write('package-lock.json', '{}\n')], /package-lock\.json \(lockfile\)/],
  [
    'source is hidden from the adversary',
    [adding('+'), write('auth.js', 'run(); // \0\n')],
    /auth\.js \(not-text\)/,
  ],
])('is not done, and applies nothing, when %s', async (_, list, why) => {
  const { report, source } = await adversarialize({ worker: () => edits(...list) });
  expect(report).toMatchObject({ outcome: 'failed', reviewed: false, error: expect.stringMatching(why) });
  expect(source).toBe(SOURCE);
});

it.each([
  ['an answer', []],
  ['reviewed code beside a lockfile', [adding('+'), write('package-lock.json', '{}\n')]],
])('is done with %s', async (_, list) => {
  const { report } = await adversarialize({ worker: () => edits(...list) });
  expect(report).toMatchObject({ outcome: 'done', reviewed: true });
});
