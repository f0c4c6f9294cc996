import { execSync } from 'node:child_process';
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { parseDiff } from '@refute/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanEnv, gitRepo, scratchDir, writeFiles } from '#testing/scratch.js';
import { withWorktree } from './with-worktree.js';

const read = (dir, path) => readFileSync(join(dir, path), 'latin1');
const write = (path, newText) => ({ action: 'write', path, oldText: '', newText });
const replace = (path, oldText, newText) => ({ action: 'replace', path, oldText, newText });

/** Gives `use` the worktree, and what has changed in it since the start. */
function inWorktree(cwd, use, options = {}) {
  return withWorktree({ cwd, env: cleanEnv(), ...options }, async (worktree) => {
    const { id: start } = await worktree.snapshot();
    const span = async () => [start, (await worktree.snapshot()).id];
    const changed = async () => {
      const diff = await worktree.diff(...(await span()));
      return diff ? parseDiff(diff).map(({ path }) => path) : [];
    };
    return use(worktree, { start, span, changed });
  });
}

test('starts from the files as they are, without ignored ones or untracked secrets', async () => {
  const repo = gitRepo({ 'a.txt': 'old\n', 'gone.txt': 'x', 'was-dir/f': 'x', '.gitignore': '*.log\n' });
  repo.write({ 'a.txt': 'dirty\n', 'café "new".txt': 'new', 'x.log': '', 'kept.log': '', '.env': 'K=1' });
  repo.git('add', '-f', 'kept.log');
  rmSync(join(repo.dir, 'gone.txt'));
  rmSync(join(repo.dir, 'was-dir'), { recursive: true });
  symlinkSync(scratchDir({ f: 'elsewhere' }), join(repo.dir, 'was-dir'));
  const dir = await inWorktree(repo.dir, async (worktree, { changed }) => {
    const names = ['.git', '.gitignore', 'a.txt', 'café "new".txt', 'kept.log', 'was-dir'];
    expect(readdirSync(worktree.dir).sort()).toEqual(names);
    expect(read(worktree.dir, 'a.txt')).toBe('dirty\n');
    expect((await worktree.run('git log --format=%s', {})).output).toBe('change');
    expect(await changed()).toEqual([]);
    return worktree.dir;
  });
  expect(existsSync(dir)).toBe(false);
});

test("changes a submodule's files, and works from a linked worktree", async () => {
  const repo = gitRepo({ 'a.txt': 'a\n' });
  repo.git(
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    '-q',
    gitRepo({ 'l.txt': 'lib' }).dir,
    'lib',
  );
  repo.commit();
  await inWorktree(repo.dir, async (worktree, { span }) => {
    await worktree.edit(replace('lib/l.txt', 'lib', 'mended'));
    await worktree.apply(...(await span()));
  });
  expect(read(repo.dir, 'lib/l.txt')).toBe('mended');
  const linked = join(scratchDir(), 'linked');
  repo.git('worktree', 'add', '-q', '--detach', linked);
  expect(await inWorktree(linked, async ({ dir }) => read(dir, 'a.txt'))).toBe('a\n');
});

test.each([
  ['whole', []],
  ['shallow', ['--depth=1']],
  ['partial', ['--filter=blob:none']],
  ['shallow and partial', ['--depth=1', '--filter=blob:none']],
])("shows commands the user's branches and staged changes, in a %s clone", async (_, flags) => {
  const origin = gitRepo({ 'a.txt': 'first\n' });
  origin.commit({ 'a.txt': 'old\n', 'b.txt': 'old\n' });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const dir = scratchDir();
  origin.git('clone', '-q', ...flags, `file://${origin.dir}`, dir);
  writeFiles(dir, { 'a.txt': 'staged\n', 'b.txt': 'unstaged\n', 'c.txt': 'new\n' });
  origin.git('-C', dir, 'checkout', '-qb', 'topic');
  origin.git('-C', dir, 'add', 'a.txt');
  const look = 'git status -s; git branch; git diff --cached; git diff main; git diff origin/main';
  const { output } = await inWorktree(dir, (worktree) => worktree.run(look, {}));
  expect(output).toBe(execSync(look, { cwd: dir, env: cleanEnv(), encoding: 'utf8' }).trim());
  expect((await inWorktree(dir, (worktree) => worktree.run('git push origin HEAD:x', {}))).exitCode).not.toBe(
    0,
  );
});

test('refuses to write through a hard link that --setup made', async () => {
  const store = scratchDir({ 'f.txt': 'safe' });
  await inWorktree(gitRepo({}).dir, async (worktree) => {
    await worktree.run(`ln ${store}/f.txt shared.txt`, { keep: true });
    await expect(worktree.edit(write('shared.txt', 'x'))).rejects.toThrow('hard link');
  });
  expect(read(store, 'f.txt')).toBe('safe');
});

test("keeps an agent's files under another spelling of .git out of the patch", async () => {
  await inWorktree(gitRepo({}).dir, async (worktree, { changed }) => {
    writeFiles(worktree.dir, {
      '.GIT/config': 'x',
      '.git/hooks/x': 'x',
      'a/.Git/x': 'x',
      'git~1/x': 'x',
      ok: '',
    });
    expect(await changed()).toEqual(['ok']);
  });
});

test('applies nothing through a link that the user has made since', async () => {
  const [repo, outside] = [gitRepo({ 'a.txt': 'a\n' }), scratchDir()];
  await inWorktree(repo.dir, async (worktree, { span }) => {
    for (const path of ['a.txt', 'new/n.txt']) await worktree.edit(write(path, 'x\n'));
    symlinkSync(outside, join(repo.dir, 'new'));
    await expect(worktree.apply(...(await span()))).rejects.toThrow('Nothing was applied');
  });
  expect([read(repo.dir, 'a.txt'), readdirSync(outside)]).toEqual(['a\n', []]);
});

test('refuses an edit that leaves the worktree, or reaches .git, a secret or an ignored file', async () => {
  const outside = scratchDir({ 'f.txt': 'safe' });
  const key = '-----BEGIN OPENSSH PRIVATE KEY-----\n';
  const repo = gitRepo({ 'a.txt': 'a', '.gitignore': 'dist\n', deploy: key, 'dir/f': '' });
  symlinkSync(outside, join(repo.dir, 'out'));
  symlinkSync(join(outside, 'f.txt'), join(repo.dir, 'link'));
  symlinkSync(join(outside, 'new.txt'), join(repo.dir, 'dangling'));
  symlinkSync('.git', join(repo.dir, 'store'));
  const paths = [
    ...['../f.txt', 'dir/../../f.txt', '..\\f.txt', join(outside, 'f.txt'), 'C:\\f.txt'],
    ...['out/f.txt', 'out/new/f.txt', 'link', 'dangling', 'store/config'],
    ...['.git/config', '.GIT/hooks/pre-commit', '.git./config', 'dir/.git', '.env', 'k.pem', 'deploy'],
    ...['dist/x.js', '.', 'dir', 'a.txt/b', 'a\0b'],
  ];
  await inWorktree(repo.dir, async (worktree, { changed }) => {
    for (const path of paths)
      await expect(worktree.edit(write(path, 'x')), path).rejects.toMatchObject({ code: 'input' });
    expect(await changed()).toEqual([]);
  });
  expect(readdirSync(outside)).toEqual(['f.txt']);
  expect(read(outside, 'f.txt')).toBe('safe');
});

test("undoes an agent's change to a secret file", async () => {
  const repo = gitRepo({ '.npmrc': 'a\n' });
  await inWorktree(repo.dir, async (worktree, { changed }) => {
    writeFiles(worktree.dir, { '.npmrc': 'b\n', '.env': 'K=1', 'ok.txt': 'ok' });
    expect((await worktree.snapshot()).refused).toEqual(['.env', '.npmrc']);
    expect(await changed()).toEqual(['ok.txt']);
    expect(read(worktree.dir, '.npmrc')).toBe('a\n');
  });
});

test('replaces text that occurs once, and keeps line endings, encoding and mode through to the user', async () => {
  const repo = gitRepo({});
  repo.git('config', 'core.safecrlf', 'false');
  repo.write({ '.gitattributes': '* text=auto eol=crlf\n' });
  repo.commit({ 'a.txt': Buffer.from('caf\xe9\r\none\r\ntwo\r\ntwo\r\n', 'latin1'), 'run.sh': 'a \n' });
  chmodSync(join(repo.dir, 'run.sh'), 0o755);
  await inWorktree(repo.dir, async (worktree, { span }) => {
    await expect(worktree.edit(replace('a.txt', 'two', '2'))).rejects.toThrow('more than once');
    await expect(worktree.edit(replace('a.txt', '', '2'))).rejects.toThrow('does not hold');
    await worktree.edit(replace('a.txt', 'one\ntwo', '$&\n2'));
    await worktree.edit(write('run.sh', 'b \n'));
    writeFiles(worktree.dir, { 'image.bin': Buffer.from([0, 255, 1]) });
    await worktree.apply(...(await span()));
  });
  expect(read(repo.dir, 'a.txt')).toBe('caf\xe9\r\n$&\r\n2\r\ntwo\r\n');
  expect(read(repo.dir, 'run.sh')).toBe('b \n');
  expect(read(repo.dir, 'image.bin')).toBe('\0\xff\x01');
  expect(repo.git('diff', '--summary', 'run.sh')).toContain('100644 => 100755');
});

test('keeps what commands leave out of the patch, even once it is no longer ignored', async () => {
  const repo = gitRepo({ 'a.txt': 'a\n', 'b.txt': 'b\n', '.gitignore': 'deps\n' });
  await inWorktree(repo.dir, async (worktree, { changed }) => {
    await worktree.run('mkdir deps; touch deps/x out.txt mine.txt; echo z > a.txt; rm b.txt', {});
    expect(await changed()).toEqual([]);
    await worktree.edit(write('.gitignore', ''));
    await worktree.edit(write('mine.txt', 'written'));
    expect(await changed()).toEqual(['.gitignore', 'mine.txt']);
  });
});

test('gives commands no key, and no way into the repository whose hook runs refute', async () => {
  const repo = gitRepo({});
  const keys = { OPENAI_API_KEY: 'k1', REFUTE_API_KEY: 'k2', ANTHROPIC_AUTH_TOKEN: 'k3' };
  const env = cleanEnv({ ...keys, GIT_DIR: join(repo.dir, '.git'), PLAIN: 'kept' });
  const { output } = await inWorktree(repo.dir, (worktree) => worktree.run('env', {}), { env });
  expect(output).toContain('PLAIN=kept');
  expect(output).not.toMatch(/KEY|TOKEN|GIT_DIR/);
});

test.each([
  ['the same lines changed', (repo) => repo.write({ 'z.txt': 'mine\n' })],
  ['a new file appeared', (repo) => repo.write({ 'new/n.txt': 'mine\n' })],
  ['a folder took its name', (repo) => repo.write({ 'new/n.txt/f': 'mine\n' })],
  ['a file took its folder', (repo) => repo.write({ new: 'mine\n' })],
  ['git fails half way', (repo) => repo.write({ 'dir/unknown': 'mine\n' })],
])('applies nothing when %s', async (_, meanwhile) => {
  const repo = gitRepo({ 'a.txt': 'a\n', 'z.txt': 'z\n', 'dir/f': 'f\n' });
  const state = () => repo.git('status', '--porcelain', '-uall') + repo.git('diff');
  await inWorktree(repo.dir, async (worktree, { span }) => {
    rmSync(join(worktree.dir, 'dir'), { recursive: true });
    for (const path of ['a.txt', 'added.txt', 'dir', 'new/n.txt', 'z.txt'])
      await worktree.edit(write(path, 'x\n'));
    meanwhile(repo);
    const before = state();
    await expect(worktree.apply(...(await span()))).rejects.toThrow('Nothing was applied');
    expect(state()).toBe(before);
  });
});

test('saves the patch outside a repository that holds the cache folder', async () => {
  const repo = gitRepo({});
  mkdirSync(join(repo.dir, '.cache'));
  const save = async (worktree, { span }) => {
    await worktree.edit(write('a.txt', 'a\n'));
    return worktree.save(...(await span()));
  };
  const file = await inWorktree(repo.dir, save, { env: cleanEnv({ HOME: repo.dir }) });
  expect(readFileSync(file, 'utf8')).toContain('+a');
  rmSync(file);
  expect(file).not.toContain(repo.dir);
});

test('reverts any choice of hunks, and leaves the others', async () => {
  const repo = gitRepo({});
  const slot = fc.record({ old: fc.nat(2), now: fc.nat(2), revert: fc.boolean() });
  await inWorktree(repo.dir, (worktree) =>
    fc.assert(
      fc.asyncProperty(fc.array(slot, { minLength: 1, maxLength: 5 }), fc.boolean(), async (slots, bare) => {
        const text = (sideOf) => {
          const parts = slots.map((each, at) => {
            const lines = Array.from(
              { length: each[sideOf(each)] },
              (_, n) => `${sideOf(each)} ${at} ${n}\r\n`,
            );
            return `${lines.join('')}same ${at}`;
          });
          return parts.join('\n') + (bare ? '' : '\n');
        };
        const record = async (side) => {
          writeFiles(worktree.dir, { f: text(() => side) });
          return (await worktree.snapshot()).id;
        };
        const from = await record('old');
        const diff = await worktree.diff(from, await record('now'), 0);
        const hunks = diff ? parseDiff(diff)[0].hunks : [];
        const chosen = hunks.filter(({ body }) => slots[Number(body.split(' ')[1])].revert);
        await worktree.revert(
          from,
          chosen.map((hunk) => ({ path: 'f', hunks: [hunk] })),
        );
        expect(read(worktree.dir, 'f')).toBe(text(({ revert }) => (revert ? 'old' : 'now')));
      }),
      { seed: 8, numRuns: 15 },
    ),
  );
});

const service = (name, replicas) =>
  `${name}:\n  image: app\n  a: 1\n  b: 1\n  replicas: ${replicas}\n  c: 1\n  d: 1\n  e: 1\n`;
const compose = (web, db) => `${service('web', web)}${service('db', db)}`;

test.each([
  ['refuses a change to the same line', compose(2, 1), undefined],
  ['keeps a change elsewhere in the file', `# mine\n${compose(1, 3)}`, `# mine\n${compose(5, 3)}`],
  ['takes the same change once', compose(5, 1), compose(5, 1)],
])('merges against the starting content, and %s', async (_, mine, merged) => {
  const repo = gitRepo({ 'compose.yml': compose(1, 1) });
  await inWorktree(repo.dir, async (worktree, { span }) => {
    await worktree.edit(write('compose.yml', compose(5, 1)));
    repo.write({ 'compose.yml': mine });
    const applying = worktree.apply(...(await span()));
    await (merged ? applying : expect(applying).rejects.toThrow('you changed compose.yml meanwhile'));
  });
  expect(read(repo.dir, 'compose.yml')).toBe(merged ?? mine);
});

test('keeps the mode and owner of what it applies to', async () => {
  const repo = gitRepo({ private: 'a\n', script: 'a\n' });
  const [file, script] = ['private', 'script'].map((name) => join(repo.dir, name));
  chmodSync(file, 0o600);
  chmodSync(script, 0o640);
  if (process.getuid() === 0) chownSync(file, 1234, 1234);
  const { mode, uid, gid } = statSync(file);
  await inWorktree(repo.dir, async (worktree, { span }) => {
    await worktree.edit(write('private', 'b\n'));
    chmodSync(join(worktree.dir, 'script'), 0o755);
    await worktree.apply(...(await span()));
  });
  expect(read(repo.dir, 'private')).toBe('b\n');
  expect(statSync(file)).toMatchObject({ mode, uid, gid });
  expect(statSync(script).mode & 0o777).toBe(0o750);
});

test('keeps a byte order mark, and never writes over bytes that the writer was not shown', async () => {
  const old = Buffer.from('caf\xe9\nx\n', 'latin1');
  const repo = gitRepo({ marked: '\ufeffa\n', old, conf: 'token = real\n' });
  await inWorktree(repo.dir, async (worktree, { span, changed }) => {
    await worktree.edit(write('marked', 'b\n'));
    expect(readFileSync(join(worktree.dir, 'marked'), 'utf8')).toBe('\ufeffb\n');
    for (const edit of [write('old', 'caf\ufffd\ny\n'), write('old', 'cafe\n'), replace('old', 'x', 'é')])
      await expect(worktree.edit(edit)).rejects.toThrow('not UTF-8');
    const masked = 'token = [masked secret]\n';
    for (const edit of [write('conf', masked), replace('conf', masked, `${masked}more\n`)])
      await expect(worktree.edit(edit)).rejects.toThrow('in place of a real secret');
    expect(await changed()).toEqual(['marked']);

    // An agent writes for itself.
    writeFiles(worktree.dir, { old: 'caf\ufffd\ny\n' });
    await expect(worktree.apply(...(await span()))).rejects.toThrow('old is not UTF-8');
    writeFiles(worktree.dir, { old, conf: masked });
    await expect(worktree.apply(...(await span()))).rejects.toThrow('conf would get');
  });
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('gives commands no password, by any name or inside an address', async () => {
  const names = [
    'PGPASSWORD',
    'MYSQL_PWD',
    'DB_PASS',
    'npm_config__authToken',
    'API_KEYS',
    'stripeKey',
    'GH_PAT',
  ];
  const env = cleanEnv({
    ...Object.fromEntries(names.map((name) => [name, 'hunter2'])),
    DATABASE_URL: 'postgres://app:x@hunter2@db/shop',
    REDIS_URL: 'redis://:hunter2@cache',
    CONNECTION: 'Server=db;Password=hunter2;Port=1',
    BYPASS_CACHE: 'yes',
  });
  const { output } = await inWorktree(gitRepo({}).dir, (worktree) => worktree.run('env', {}), { env });
  expect(output).not.toContain('hunter2');
  expect(output.split('\n')).toEqual(
    expect.arrayContaining(['DATABASE_URL=postgres://app@db/shop', 'BYPASS_CACHE=yes']),
  );
});

test('ends a check at its time limit, and removes a read-only folder that it left', async () => {
  const check = async (worktree) => {
    await worktree.run('mkdir -p cache/a; touch cache/a/f; chmod 500 cache/a; chmod 0 cache', { keep: true });
    return { dir: worktree.dir, ...(await worktree.run('sleep 60', {})) };
  };
  const { dir, ...result } = await inWorktree(gitRepo({}).dir, check, { checkTimeoutMs: 200 });
  expect(result).toEqual({ exitCode: null, output: 'sleep 60 did not finish in 0.2 s.' });
  expect(existsSync(dir)).toBe(false);
});
