import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { modelServer } from '#testing/model-server.js';
import { rules } from '#testing/replies.js';
import { refute } from '#testing/run-command.js';
import { gitRepo, scratchDir } from '#testing/scratch.js';

const GUARD = { file: 'src/report.js', line: 2, quote: 'if (count === 0) return null;' };
const DIVISION = { file: 'src/mean.js', line: 2, quote: 'return total / count;' };
const FILES = {
  'src/mean.js': `export function mean(total, count) {\n  ${DIVISION.quote}\n}\n`,
  'src/report.js': `export function report(total, count) {\n  ${GUARD.quote}\n  return mean(total, count);\n}\n`,
};
const FINDING = { title: 'Division by zero', file: 'src/mean.js', line: 2, severity: 'high', extra: [1] };
const looksUp = (...lookups) => ({ lookups, rulings: [], leads: [] });

async function verify(findings, script, { cwd = gitRepo(FILES).dir, args = ['--json'] } = {}) {
  const { env, calls } = await modelServer(script);
  return {
    ...(await refute(['verify', '-', ...args], { env, cwd, input: JSON.stringify(findings) })),
    calls,
  };
}

it('refutes a false finding by its guard in another file', async () => {
  const run = await verify([FINDING], ({ prompt, ids }) =>
    prompt.includes(GUARD.quote)
      ? rules(ids, 'overruled', { citation: { ...GUARD, line: 70 } })
      : looksUp({ action: 'search', query: 'count === 0' }),
  );
  expect(run.code).toBe(0);
  expect(run.calls).toHaveLength(2);
  expect(run.json()).toMatchObject({
    findings: [
      { verdict: 'REFUTER-REFUTED', evidence: `src/report.js:2 \`${GUARD.quote}\``, original: FINDING },
    ],
    integrity: 'Refuter pass: yes; confirmed=0, refuted=1, unresolved=0, leads-verified=0, model=scripted',
  });
});

it('leaves a finding unresolved when its guard is invented', async () => {
  const citation = { ...GUARD, quote: 'assert(count > 0);' };
  const run = await verify([FINDING], ({ ids }) => rules(ids, 'overruled', { citation }));
  expect(run.code).toBe(1);
  expect(run.json().findings).toMatchObject([
    {
      verdict: 'REFUTER-UNRESOLVED',
      evidence: '',
      severity: 'high',
      rationale: expect.stringContaining('not there'),
    },
  ]);
});

it('follows a finding after its line moved', async () => {
  const repo = gitRepo(FILES);
  repo.write({ 'src/mean.js': '// More.\n'.repeat(300) + FILES['src/mean.js'] });
  const moved = { ...FINDING, description: 'In `total / count`, count may be 0.' };
  const run = await verify([moved], ({ ids }) => rules(ids, 'upheld', { citation: DIVISION }), {
    cwd: repo.dir,
  });
  expect(run.calls[0].prompt).toContain(`302|   ${DIVISION.quote}`);
  expect(run.json().findings).toMatchObject([{ verdict: 'REFUTER-CONFIRMED', citation: { line: 302 } }]);
});

it('promotes a lead only when a separate pass upholds it with a checked citation', async () => {
  const leads = ['Proved', 'Uncited', 'Overruled'].map((title) => ({
    title,
    description: '',
    citation: DIVISION,
  }));
  const second = [
    rules(['L1'], 'upheld', { citation: DIVISION }),
    rules(['L2'], 'upheld'),
    rules(['L3'], 'overruled'),
  ];
  const run = await verify([FINDING], ({ ids }) =>
    ids[0] === 'F1'
      ? { ...rules(ids, 'overruled', { citation: GUARD }), leads }
      : { rulings: second.flatMap(({ rulings }) => rulings) },
  );
  expect(run.json().leads.map(({ title, verified }) => [title, verified])).toEqual([
    ['Proved', true],
    ['Uncited', false],
    ['Overruled', false],
  ]);
  expect(run.calls[1].prompt).not.toContain(FINDING.title);
  expect(run.json().integrity).toContain('leads-verified=1');
  expect(run.code).toBe(1);
});

it('leaks nothing from .env, .git, .. or a link, and gives the reason for each place it cannot read', async () => {
  const outside = join(scratchDir({ 'secret.txt': 'PASSWORD=hunter2\n' }), 'secret.txt');
  const repo = gitRepo({ ...FILES, '.env': 'PASSWORD=hunter2\n' });
  symlinkSync(outside, join(repo.dir, 'link.txt'));
  symlinkSync('.env', join(repo.dir, 'alias.txt'));
  repo.git('config', 'test.password', 'hunter2');
  repo.commit();
  const hidden = [
    '.env',
    '.git/config',
    `../${outside.split('/').slice(-2).join('/')}`,
    outside,
    'link.txt',
    'alias.txt',
  ];
  const places = [...hidden, 'deleted.js', 'src'];
  const run = await verify(
    places.map((file) => ({ title: `A fault in ${file}`, file, line: 1 })),
    ({ messages, ids }) =>
      [
        looksUp(...hidden.map((path) => ({ action: 'read', path }))),
        looksUp({ action: 'search', query: 'PASSWORD' }, { action: 'search', query: 'PASSWORD', path: '..' }),
      ][messages.length / 2 - 1] ?? rules(ids, 'upheld'),
    { cwd: repo.dir },
  );
  expect(run.calls).toHaveLength(3);
  expect(JSON.stringify(run.calls) + run.stdout).not.toContain('hunter2');
  expect(run.json().findings).toMatchObject(
    places.map((file) => ({
      original_title: `A fault in ${file}`,
      verdict: 'REFUTER-UNRESOLVED',
      rationale: expect.stringContaining('Could not be checked'),
    })),
  );
});

it('stops a model that looks things up for ever, and asks it to rule', async () => {
  const run = await verify([FINDING], ({ prompt, messages, ids }) =>
    prompt.includes('No more look-ups')
      ? rules(ids, 'upheld')
      : looksUp({ action: 'search', query: `q${messages.length}` }),
  );
  expect(run.calls).toHaveLength(6);
  expect(run.json().findings[0].verdict).toBe('REFUTER-CONFIRMED');
});

it('gives every finding of a long list back in order, and leaves a skipped one unresolved', async () => {
  const files = [...Object.keys(FILES), undefined];
  const findings = Array.from({ length: 30 }, (_, index) => ({
    title: `Fault ${index}`,
    file: files[index % 3],
  }));
  const run = await verify(findings, ({ ids }) =>
    rules(
      ids.filter((id) => id !== 'F5'),
      'upheld',
    ),
  );
  expect(run.json().findings.map(({ original }) => original)).toEqual(findings);
  expect(run.json().findings[4].verdict).toBe('REFUTER-UNRESOLVED');
  expect(run.json().integrity).toContain('confirmed=29, refuted=0, unresolved=1');
});

it('writes Markdown that closes with the integrity line, and the JSON to --log-dir', async () => {
  const logs = join(scratchDir(), 'logs');
  const rulings = [
    ...rules(['F1'], 'upheld').rulings,
    ...rules(['F2'], 'overruled', { citation: GUARD, rationale: 'The *caller*\nchecks.' }).rulings,
  ];
  const { stdout } = await verify([FINDING, { ...FINDING, title: 'False' }], () => ({ rulings }), {
    args: ['--log-dir', logs],
  });
  expect(stdout).toMatch(
    /\[CONFIRMED-CROSS-MODEL\] Division by zero.*\n## Refuted by Refuter\n.*False.*The \*caller\*\nchecks\..*\n## Review Integrity\n/s,
  );
  const [log] = readdirSync(logs);
  expect(log).toMatch(/^goat-review-refuter\.\w+\.json$/);
  expect(stdout.trim().split('\n').at(-1)).toBe(JSON.parse(readFileSync(join(logs, log), 'utf8')).integrity);
});

describe('without a ruling', () => {
  it('says that there was nothing to verify', async () => {
    const run = await verify([], () => '');
    expect(run).toMatchObject({ code: 0, calls: [] });
    expect(run.json().integrity).toMatch(/^Refuter pass: no;/);
  });

  it('keeps every finding outside a repository, and exits 2', async () => {
    const run = await verify([FINDING], () => '', { cwd: scratchDir() });
    expect(run).toMatchObject({ code: 2, calls: [] });
    expect(run.json()).toMatchObject({
      model: 'n/a',
      findings: [{ original: FINDING, rationale: expect.stringContaining('no git repository') }],
      notes: expect.arrayContaining(['cross-model-refuter-failed']),
    });
  });

  it('exits 2 when the model answers in prose', async () => {
    const run = await verify([FINDING], () => 'All fine.');
    expect(run.code).toBe(2);
    expect(run.json().findings).toMatchObject([{ verdict: 'REFUTER-UNRESOLVED', reduced: true }]);
  });
});
