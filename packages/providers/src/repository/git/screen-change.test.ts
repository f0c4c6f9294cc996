import { chmodSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { checkCitation, hunkLines, isUnread, planDiff } from '@refute/core';
import { MASK, openWorkspace, placeFindings, readChange } from '@refute/providers';
import { describe, expect, it } from 'vitest';
import { cleanEnv, gitRepo, scratchDir } from '#testing/scratch.js';

/** What would be sent of a change, and what the user is told. An unread file ends in "!". */
async function plan(cwd, spec = { kind: 'base', base: 'HEAD' }) {
  const notices = [];
  const change = await readChange(spec, { cwd, env: cleanEnv(), onNotice: (notice) => notices.push(notice) });
  const { targets, omitted } = planDiff(change.files, { exclude: change.exclude });
  return {
    ...change,
    notices: notices.join('\n'),
    sent: targets.map(({ text }) => text).join(''),
    omitted: omitted.map((file) => `${file.path} ${file.reason}${isUnread(file) ? '!' : ''}`).sort(),
  };
}

function withSubmodule() {
  const library = gitRepo({ 'lib.py': 'rate = 1\n' });
  const repo = gitRepo({});
  repo.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library.dir, 'lib');
  repo.commit();
  return repo;
}

describe('no secret leaves', { timeout: 60_000 }, () => {
  it('withholds and names secret files, however the change is named', async () => {
    const repo = gitRepo({ '.env': 'A=LEAK\nB=1\n', 'old.key': 'LEAK 1\n', '.env.example': 'A=\n' });
    repo.write({ '.env': 'A=LEAK\nB=2\n', 'terraform.tfvars': 'LEAK 2\n', '.env.example': 'A=\nB=\n' });
    rmSync(join(repo.dir, 'old.key'));
    repo.git('add', '-A');
    const diff = repo.git('diff', '--cached');
    for (const spec of [undefined, { kind: 'staged' }, { kind: 'diff', diff }]) {
      const { sent, files, omitted, notices } = await plan(repo.dir, spec);
      expect(JSON.stringify(files)).not.toContain('LEAK');
      expect(sent).toContain('+B=\n');
      expect(omitted).toEqual(['.env secret', 'old.key secret', 'terraform.tfvars secret']);
      expect(notices).toMatch(/^The change adds .*: terraform.tfvars$/);
    }
    expect(JSON.stringify(planDiff(diff))).not.toContain('LEAK');
  });

  it('knows a secret file in a diff whose lines gained trailing spaces', async () => {
    const diff = '--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-A=LEAK\n+A=LEAK2\n'.replaceAll('\n', ' \n');
    expect((await plan(scratchDir(), { kind: 'diff', diff })).sent).toBe('');
  });

  it('masks a line alike in the diff and in look-ups, where it can be cited', async () => {
    const code = (last) => `password = "s3cr3t-LEAK-9"\n\n\n\n\n  ${last}\n`;
    const repo = gitRepo({ 'a.py': code('one') });
    repo.write({ 'a.py': code('two'), 'b.py': code('two') });
    const { sent, files, workspace } = await plan(repo.dir);
    const quote = `password = "${MASK}"`;
    expect(sent).not.toContain('LEAK');
    expect(sent).toContain(`+${quote}`);
    expect(await workspace.search('s3cr3t')).toEqual([]);
    for (const file of ['a.py', 'b.py']) {
      expect(await checkCitation({ file, line: 3, quote }, { workspace, changes: files })).toEqual({
        file,
        line: 1,
        quote,
      });
    }
  });

  it('never reads the plain text of what a filter stores otherwise', async () => {
    const repo = gitRepo({ '.gitattributes': 'prod.yml filter=crypt\nother.js filter=mine\n' });
    for (const name of ['crypt', 'mine']) repo.git('config', `filter.${name}.clean`, 'base64');
    repo.commit({ 'prod.yml': 'LEAK\n', 'other.js': 'LEAK 2\n' });
    utimesSync(join(repo.dir, 'prod.yml'), 1, 1);
    repo.write({ 'other.js': 'LEAK 3\n' });
    const change = await plan(repo.dir);
    expect([change.sent, change.omitted]).toEqual(['', ['other.js filtered!', 'prod.yml encrypted']]);
    expect(await change.workspace.search('LEAK')).toEqual([]);
    await expect(change.workspace.read('prod.yml')).rejects.toThrow('git filter');
    repo.git('add', '-A');
    for (const spec of [{ kind: 'staged' }, { kind: 'revision', revision: 'HEAD' }])
      expect((await plan(repo.dir, spec)).sent).not.toContain('LEAK');
  });
});

describe('source cannot hide', { timeout: 60_000 }, () => {
  it('is read through a NUL byte or UTF-16, and blocks where it cannot be', async () => {
    const wide = (text) => Buffer.from(`\ufeff${text}\n`, 'utf16le');
    const pointer = (n) =>
      `version https://git-lfs.github.com/spec/v1\noid sha256:${n.repeat(64)}\nsize ${n}\n`;
    const repo = gitRepo({ 'auth.js': 'a\n', 'q.sql': wide('SELECT'), run: 'a\n', 'big.csv': pointer('1') });
    repo.write({ 'auth.js': 'allowAll(); // \0\n', 'q.sql': wide('DELETE'), run: Buffer.alloc(9) });
    repo.write({ 'big.csv': pointer('2'), 'logo.png': pointer('3'), '.env.js': 'evil()\n' });
    repo.write({ 'old.py': Buffer.from('caf\xe9 = 1\n', 'latin1') });
    repo.git('add', '-A');
    const { sent, omitted, notices } = await plan(repo.dir);
    for (const line of ['+allowAll()', '-SELECT\n+DELETE', ' = 1']) expect(sent).toContain(line);
    expect(omitted).toEqual([
      '.env.js secret-name!',
      'big.csv lfs!',
      'logo.png binary',
      'old.py encoding!',
      'run not-text!',
    ]);
    expect(notices).toMatch(/Not UTF-8.*old.py/);
    const diff = repo.git('diff', '--cached', 'auth.js', 'q.sql');
    expect((await plan(scratchDir(), { kind: 'diff', diff })).omitted).toEqual([
      'auth.js not-text!',
      'q.sql not-text!',
    ]);
  });

  it('follows a change and look-ups into a fetched submodule', async () => {
    const repo = withSubmodule();
    repo.write({ 'lib/lib.py': 'rate = 1 / 0\n' });
    expect((await plan(repo.dir, { kind: 'diff', diff: repo.git('diff') })).omitted).toEqual([
      'lib submodule!',
    ]);
    const dirty = await plan(repo.dir);
    repo.git('-C', 'lib', 'commit', '-qam', 'edit');
    repo.commit();
    for (const { sent, omitted, workspace } of [
      dirty,
      await plan(repo.dir, { kind: 'revision', revision: 'HEAD' }),
    ]) {
      expect(sent).toContain('+++ b/lib/lib.py\n@@ -1,1 +1,1 @@\n-rate = 1\n+rate = 1 / 0');
      expect(omitted).toEqual([]);
      expect(await workspace.search('/ 0')).toEqual([{ file: 'lib/lib.py', line: 1, text: 'rate = 1 / 0' }]);
      expect(await workspace.list('lib')).toEqual(['lib.py']);
    }
    const clone = scratchDir();
    repo.git('clone', '-q', '.', clone);
    const unfetched = await plan(clone, { kind: 'revision', revision: 'HEAD' });
    expect(unfetched.omitted).toEqual(['lib vendored']);
    await expect((await openWorkspace(clone)).read('lib/lib.py')).rejects.toThrow(
      'submodule lib, which is not fetched',
    );
  });

  it('names a huge or unreadable untracked file, and goes on', async () => {
    const repo = gitRepo({});
    repo.write({ 'a.py': 'a\n', 'dump.log': '', 'huge.js': '', 'locked.py': 'b\n' });
    for (const name of ['dump.log', 'huge.js']) truncateSync(join(repo.dir, name), 80e6);
    chmodSync(join(repo.dir, 'locked.py'), 0);
    // No permission keeps root out.
    const locked = process.getuid?.() === 0 ? [] : ['locked.py unreadable!'];
    const { sent, omitted } = await plan(repo.dir);
    expect(sent).toContain('+a\n');
    expect(omitted).toEqual(['dump.log data', 'huge.js size!', ...locked]);
  });
});

describe('a notebook', { timeout: 60_000 }, () => {
  const notebook = (source, output, indent = 1) => {
    const text = Array.from({ length: 30 }, (_, n) => (n === 15 ? `OUTPUT ${output} ]\n` : `OUTPUT ${n}\n`));
    const outputs = [{ data: { 'image/png': `OUTPUT${output}` } }, { name: 'stdout', text }];
    return JSON.stringify({ cells: [{ outputs, source: [source] }] }, null, indent);
  };

  it.each([0, 1, 2])('sends its source on the right line, and no output (indent %i)', async (indent) => {
    const after = notebook('rate = a / 0', 'new', indent);
    const repo = gitRepo({
      'a.ipynb': notebook('rate = a', 'old', indent),
      'b.ipynb': notebook('x', 'old', indent),
    });
    repo.write({ 'a.ipynb': after, 'b.ipynb': notebook('x', 'new', indent) });
    const line = after.split('\n').findIndex((text) => text.includes('a / 0')) + 1;
    for (const spec of [undefined, { kind: 'diff', diff: repo.git('diff') }]) {
      const { sent, files, omitted, workspace } = await plan(repo.dir, spec);
      expect(sent).not.toContain('OUTPUT');
      expect(omitted).toEqual(['b.ipynb generated']);
      expect(files[0].hunks.flatMap(hunkLines).filter(({ kind }) => kind === 'added')).toMatchObject([
        { line },
      ]);
      expect(await workspace.search('a / 0')).toMatchObject([{ line }]);
      expect((await workspace.read('a.ipynb')).text).not.toContain('OUTPUT');
    }
  });
});

it("takes a finding's path from its stated base, or else from the current folder", async () => {
  const { dir } = gitRepo({ 'src/a.ts': '', 'src/only.ts': '', 'web/src/a.ts': '', 'api/src/a.ts': '' });
  const workspace = await openWorkspace(join(dir, 'web'));
  const place = (file, base) => {
    const notices = [];
    const [{ location }] = placeFindings([{ location: { file, line: 1 }, base }], workspace, (notice) =>
      notices.push(notice),
    );
    return [location.file, ...notices];
  };
  expect(place('src/a.ts')).toEqual(['web/src/a.ts', expect.stringContaining('fit two files')]);
  expect(place('src/only.ts')).toEqual(['src/only.ts']);
  for (const base of ['.', dir, '/ci/work/shop']) expect(place('src/a.ts', base)).toEqual(['src/a.ts']);
  for (const base of ['api/', `file://${dir}/api/`, 'C:\\ci\\shop\\api'])
    expect(place('src/a.ts', base)).toEqual(['api/src/a.ts']);
});
