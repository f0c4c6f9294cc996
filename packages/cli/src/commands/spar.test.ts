import { expect, it } from 'vitest';
import { debaters } from '#testing/debaters.js';
import { modelServer } from '#testing/model-server.js';
import { refute } from '#testing/run-command.js';
import { gitRepo } from '#testing/scratch.js';

const GUARD = { file: 'a.js', line: 1, quote: 'if (!user) return null;' };
const REFUTED = { verdict: 'REFUTED', citation: GUARD };
const REVIEW = '- a.js:2 The name is not escaped\n- [VERIFIED] a.js:2 user may be null\n';

async function spar(syntheses, args = []) {
  const { env, calls } = await modelServer(debaters({ syntheses }));
  const { dir } = gitRepo({ 'a.js': `${GUARD.quote}\nshow(user.name);\n`, 'review.md': REVIEW });
  return { ...(await refute(['spar', 'review.md', ...args], { env, cwd: dir })), calls };
}

it('reports what stands, what was pruned and why, the rounds and the audit', async () => {
  const { code, stdout } = await spar([REFUTED], ['--format', 'markdown']);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /## Findings\n.*not escaped.*## Pruned\n.*may be null.*Reason.*## Rounds\n.*## Audit\n/s,
  );
  expect(stdout).toContain('| 1 | F2 | REFUTED |');
  expect(stdout).toContain('| F2 | LOW | GENUINE |');
});

it('exits 0 when no finding stands, and gives a role the model named for it', async () => {
  const run = await spar([REFUTED, REFUTED], ['--courts', '2', '--auditor', 'other', '--json']);
  expect(run.code).toBe(0);
  expect(run.json()).toMatchObject({ command: 'spar', stable: true, findings: [], usage: { calls: 7 } });
  expect(run.calls.filter(({ model }) => model === 'other').map(({ schema }) => schema)).toEqual(['audit']);
});

it('calls a debate that --max-rounds cut short unstable', async () => {
  expect((await spar([], ['--max-rounds', '1'])).stdout).toMatch(/1 upheld, 1 unresolved\nDebate: unstable/);
});

it('foresees the calls of a debate in which nothing changes', async () => {
  const dry = await spar([], ['--dry-run', '--json']);
  expect(dry.calls).toEqual([]);
  expect(dry.json().estimate.calls).toBe((await spar([])).calls.length);
});
