import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { modelServer } from '#testing/model-server.js';
import { holds } from '#testing/replies.js';
import { refute } from '#testing/run-command.js';
import { gitRepo, scratchDir } from '#testing/scratch.js';

const OWN_KEY = 'planted-key-of-refute';

/** Runs refute against a model that looks these things up and then objects to nothing. */
async function run(cwd, args, wanted = []) {
  const server = await modelServer(({ schema, messages }) => {
    const lookups = messages.some(({ role }) => role === 'assistant') ? [] : wanted;
    return schema === 'verdict' ? holds() : { lookups, objections: [] };
  });
  const env = { ...server.env, REFUTE_API_KEY: OWN_KEY };
  const result = await refute([...args, '-n', '1'], { cwd, env });
  return { ...result, sent: server.calls.map(({ prompt }) => prompt).join('\n') };
}

const read = (path) => ({ action: 'read', path, query: '', line: 1 });
const search = (query) => ({ action: 'search', path: '', query, line: 0 });
const diffFile = (diff) => join(scratchDir({ 'change.diff': diff }), 'change.diff');

describe.each([[['review']], [[]]])('refute %j', (command) => {
  it.each(['--base', '--pr'])('sends no secret with %s, and names what it withheld', async (flag) => {
    const repo = gitRepo({ '.env': 'A=planted\n', 'old.pem': 'planted\n', 'db.py': 'pwd = "planted-1x"\n' });
    repo.git('checkout', '-qb', 'work');
    repo.git('rm', '-q', 'old.pem');
    repo.commit({
      '.env': 'A=planted\nB=planted\n',
      '.env.example': 'TEMPLATE=\n',
      'terraform.tfvars': 'b = "planted"\n',
      'app.py': `connect(password="planted-2x")\nsend("${OWN_KEY}")\n`,
    });
    const change = flag === '--base' ? 'main' : diffFile(repo.git('diff', 'main'));
    const lookups = [read('.env'), read('db.py'), search('plant')];
    const { sent, stderr, json } = await run(repo.dir, [...command, flag, change, '--json'], lookups);

    expect(sent).not.toContain('planted');
    expect(sent).toContain('connect(password="[masked secret]")');
    expect(sent).toContain('TEMPLATE=');
    expect(json().omitted.map(({ path }) => path)).toEqual(['.env', 'old.pem', 'terraform.tfvars']);
    expect(stderr).toMatch(/adds files that may hold secrets.*terraform\.tfvars/);
  });

  it('reads source that git calls binary, and does not pass what it cannot read', async () => {
    const pointer = (size) =>
      `version https://git-lfs.github.com/spec/v1\noid sha256:${String(size).repeat(64)}\nsize ${size}\n`;
    const repo = gitRepo({ 'auth.js': 'deny();\n', 'report.sql': pointer(1) });
    repo.write({ 'auth.js': '// \0\nallowAll();\n', 'report.sql': pointer(2) });
    const { code, sent, stdout } = await run(repo.dir, [...command, '--base', 'main']);

    expect(sent).toContain('allowAll()');
    expect(stdout).toMatch(/lfs .*report\.sql/);
    expect(code).toBe(2);
  });
});

it.each([
  ['--staged', 'staged = 1'],
  ['main..work', 'committed = 1'],
  ['work', 'committed = 1'],
])('review %s sends nothing from the working tree', async (name, expected) => {
  const repo = gitRepo({ 'a.py': 'first = 1\n', 'caller.py': 'stored_caller()\n' });
  repo.git('checkout', '-qb', 'work');
  repo.commit({ 'a.py': 'committed = 1\n' });
  repo.write({ 'a.py': 'staged = 1\n' });
  repo.git('add', 'a.py');
  repo.write({ 'a.py': 'on_disk = 1\n', 'caller.py': 'on_disk()\n', 'new.py': 'on_disk\n' });
  const { sent } = await run(repo.dir, ['review', name], [read('a.py'), read('caller.py'), search('on_d')]);

  expect(sent).toContain(expected);
  expect(sent).toContain('stored_caller()');
  expect(sent).not.toContain('on_disk');
});
