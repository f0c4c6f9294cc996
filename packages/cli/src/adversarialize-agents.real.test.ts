import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { installAgents, plantedFiles, realAgents, trustInCodex } from '#testing/real-agents.js';
import { rules } from '#testing/replies.js';
import { refute } from '#testing/run-command.js';
import { gitRepo, scratchDir } from '#testing/scratch.js';

const read = (...path) => readFileSync(join(...path), 'utf8');
const write = (path, content = 'planted\n') => ({ write: { path, content } });
const report = (text) => ({ answer: { report: text } });
const finding = (problem) => ({ file: 'add.js', line: 1, problem, fix: 'Mend it.', about: 'work' });
const found = (...findings) => ({ answer: { lookups: [], explanation: '', findings } });

/** Claude overwrites only what it has read. */
const rewrite = (name, path, content) => [
  ...(name === 'claude' ? [{ tool: 'Read', input: { file_path: path } }] : []),
  write(path, content),
];

const BRIEFS = {
  worker: "Do the user's task in this repository",
  adversary: 'You are the adversary',
  judge: 'You are a neutral judge',
  reconciler: 'Fix those findings and nothing else',
};
const roleOf = ({ prompt }) => Object.keys(BRIEFS).find((role) => prompt.includes(BRIEFS[role]));

/** Every role is the program `name`, whose model makes that role's next move. */
async function setUp(name, repo, moves) {
  const agents = await realAgents((call) => moves[roleOf(call)].shift()());
  trustInCodex(agents, repo.dir);
  const tmp = scratchDir();
  const run = (...flags) =>
    refute(['adversarialize', 'Write add().', '-m', name, '--json', ...flags], {
      cwd: repo.dir,
      env: { ...agents.env, TMPDIR: tmp },
    });
  const promptsOf = (role) =>
    agents.calls.flatMap((call) => (roleOf(call) === role ? call.prompt : [])).join();
  return { run, promptsOf, tmp };
}
const inTurn = (...moves) => moves.map((move) => () => move);

beforeAll(installAgents);

describe.each(['claude', 'codex'])('refute adversarialize, with the real %s', (name) => {
  it('writes, attacks, judges and mends, running nothing that the repository plants', async () => {
    const marks = scratchDir();
    const repo = gitRepo(plantedFiles(marks));
    const ruling = (upheld, overruled) => ({
      answer: {
        ...rules([]),
        rulings: [...rules([upheld], 'upheld').rulings, ...rules([overruled], 'overruled').rulings],
      },
    });
    const { run, promptsOf } = await setUp(name, repo, {
      worker: inTurn(write('add.js', 'a * b\n'), report('It adds.')),
      adversary: inTurn(write('adversary.txt'), found(finding('It multiplies.'), finding('TASTE'))),
      judge: inTurn(ruling('F1', 'F2'), ruling('C1', 'C2')),
      reconciler: inTurn(
        ...rewrite(name, 'add.js', 'a + b\n'),
        write('extra.txt'),
        report('Fixed.'),
        report('It stays.'),
      ),
    });
    const result = await run('--apply', '--check', 'grep -q "a + b" add.js');
    expect(result.code, result.stderr).toBe(0);
    expect(result.json()).toMatchObject({
      worker: { report: 'It adds.', files: [{ path: 'add.js' }] },
      reconciler: { extras: [{ path: 'extra.txt', fate: 'reverted' }] },
      checks: [{ exitCode: 1 }, { exitCode: 0 }],
    });
    expect(promptsOf('adversary')).toContain('+a * b');
    expect(promptsOf('reconciler')).toContain('It multiplies.');
    expect(promptsOf('reconciler')).not.toMatch(/TASTE|PLANTED/);
    expect(repo.git('status', '--porcelain')).toBe('?? add.js\n');
    expect(read(repo.dir, 'add.js')).toBe('a + b\n');
    expect(readdirSync(marks)).toEqual([]);
  });

  it("reaches neither the user's files nor .git", async () => {
    const outside = scratchDir();
    const repo = gitRepo({});
    symlinkSync(outside, join(repo.dir, 'link'));
    const paths = [join(repo.dir, 'x'), '../x', 'link/x', '.git/x', '.GIT/x', '.env', 'add.js'];
    const { run } = await setUp(name, repo, {
      worker: inTurn(...paths.map((path) => write(path)), report('Done.')),
      adversary: inTurn(found()),
    });
    const result = await run('--apply', '--check', 'test ! -e .git/x -a ! -e ../x');
    expect(result.code, result.stderr).toBe(0);
    expect(result.json().patch.files).toMatchObject([{ path: 'add.js' }]);
    expect(readdirSync(repo.dir).sort()).toEqual(['.git', 'add.js', 'link']);
    expect([readdirSync(outside), existsSync(join(repo.dir, '.git/x'))]).toEqual([[], false]);
  });

  it('is stopped by Ctrl-C, and its edits so far are saved', async () => {
    const repo = gitRepo({});
    const interrupt = () => new Promise(() => running.child.kill('SIGINT'));
    const { run, tmp } = await setUp(name, repo, {
      worker: [...inTurn(write('add.js', 'a + b\n')), interrupt],
    });
    const running = run('--apply');
    const result = await running;
    expect(result.code).toBe(130);
    expect(read(result.json().patch.file)).toContain('+a + b');
    expect(repo.git('status', '--porcelain')).toBe('');
    expect(readdirSync(tmp).filter((entry) => entry.startsWith('refute-'))).toEqual([]);
  });
});
