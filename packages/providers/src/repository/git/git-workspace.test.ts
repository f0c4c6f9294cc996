import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { openWorkspace } from '@refute/providers';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { gitRepo, scratchDir } from '#testing/scratch.js';
import { isSecretPath } from './secret-path.js';

const SECRETS = [
  '.env',
  '.ENV.Local',
  'deep/er/.env.production',
  'deploy/prod.env',
  'certs/Server.PEM',
  'tls.key',
  'home/id_ed25519',
  '.ssh/config',
  '.npmrc',
];

/** Everything that must not be served holds the word "hunter2". */
async function guardedRepo() {
  const outside = scratchDir({ 'private.txt': 'hunter2', 'a.ts': 'hunter2' });
  const repo = gitRepo({
    ...Object.fromEntries(SECRETS.map((path) => [path, 'hunter2'])),
    '.gitignore': 'ignored.txt\nbuild/\n',
    'src/a.ts': 'export const a = 1;\n',
    'swapped/a.ts': 'plain',
    deploy_key: '-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n',
  });
  const links = {
    'to-outside': join(outside, 'private.txt'),
    'to-folder': outside,
    'to-env': '.env',
    'to-git': '.git',
    'to-ignored': 'ignored.txt',
    'to-itself': 'to-itself',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(repo.dir, name));
  repo.commit();
  repo.write({ 'ignored.txt': 'hunter2', 'build/out.js': 'hunter2', 'src/.env.new': 'hunter2' });
  repo.git('config', 'user.password', 'hunter2');
  rmSync(join(repo.dir, 'swapped'), { recursive: true });
  symlinkSync(outside, join(repo.dir, 'swapped'));
  return { workspace: await openWorkspace(repo.dir), outside };
}

describe('what is never served', () => {
  it('refuses secrets, ignored files and everything outside, each with its reason', async () => {
    const { workspace, outside } = await guardedRepo();
    const secrets = [...SECRETS, 'src/.env.new', 'src/../.env', '.git/config', 'to-env', 'to-git/config'];
    const refused = {
      'may hold secrets': [...secrets, 'deploy_key'],
      'ignored by git': ['ignored.txt', 'build/out.js', 'to-ignored'],
      'outside the repository': [
        `../${basename(outside)}/private.txt`,
        `..\\${basename(outside)}\\private.txt`,
        join(outside, 'private.txt'),
        join(outside, 'absent.txt'),
        pathToFileURL(join(outside, 'private.txt')).href,
        'to-outside',
        'to-folder/private.txt',
        'swapped/a.ts',
      ],
      'does not exist': ['gone.ts', 'to-itself', 'a\0b', 'x'.repeat(5000)],
    };
    for (const [reason, paths] of Object.entries(refused)) {
      for (const path of paths) await expect(workspace.read(path), path).rejects.toThrow(reason);
    }
  });

  it('hides them from search and list too', async () => {
    const { workspace, outside } = await guardedRepo();
    expect(await workspace.search('hunter2')).toEqual([]);
    expect(await workspace.list('')).toEqual(['.gitignore', 'deploy_key', 'src/']);
    expect(await workspace.list('src')).toEqual(['a.ts']);
    for (const path of ['.git', '..', 'build', 'to-folder', 'to-git', 'swapped', '.ssh', outside]) {
      await expect(workspace.list(path), path).rejects.toMatchObject({ code: 'input' });
      await expect(workspace.search('hunter2', path), path).rejects.toMatchObject({ code: 'input' });
    }
  });

  it('leaks through no mix of path pieces', async () => {
    const { workspace, outside } = await guardedRepo();
    const pieces = ['..', '.', '', 'src', 'to-folder', 'to-git', 'swapped', basename(outside)];
    const leaves = ['a.ts', '.env', 'to-env', 'config', 'private.txt'];
    const paths = fc
      .tuple(fc.array(fc.constantFrom(...pieces), { maxLength: 3 }), fc.constantFrom(...leaves))
      .chain(([folders, leaf]) => fc.constantFrom('/', '\\').map((slash) => [...folders, leaf].join(slash)));
    await fc.assert(
      fc.asyncProperty(paths, async (path) => {
        const served = await workspace.read(path).then(
          (file) => file.path,
          (error) => error.code,
        );
        expect(['src/a.ts', 'input']).toContain(served);
      }),
    );
  });

  it.each(['src/keys.ts', 'env.ts', 'src/key.go', 'api.key.ts', 'id_rsa_parser.go', '.github/ci.yml'])(
    'takes %s for ordinary source',
    (path) => expect(isSecretPath(path)).toBe(false),
  );
});

describe('openWorkspace', () => {
  it('is undefined outside a repository, and refuses a folder that is not there', async () => {
    expect(await openWorkspace(scratchDir())).toBeUndefined();
    await expect(openWorkspace(join(scratchDir(), 'absent'))).rejects.toThrow('is not a folder');
  });

  it('needs git only inside a repository', async () => {
    const { dir } = gitRepo({});
    vi.stubEnv('PATH', scratchDir());
    onTestFinished(() => vi.unstubAllEnvs());
    expect(await openWorkspace(scratchDir())).toBeUndefined();
    await expect(openWorkspace(dir)).rejects.toThrow('git is not installed');
  });

  it('reports a broken repository in the words of git', async () => {
    const repo = gitRepo({});
    repo.write({ '.git/config': '[broken' });
    await expect(openWorkspace(repo.dir)).rejects.toThrow('bad config');
  });
});

describe('read', () => {
  it('takes a path as scanners write it', async () => {
    const { dir } = gitRepo({ 'app/src/café au lait.ts': 'text' });
    const alias = join(scratchDir(), 'alias');
    symlinkSync(dir, alias);
    const workspace = await openWorkspace(join(dir, 'app'));
    const path = 'app/src/café au lait.ts';
    expect(workspace.root).toBe(dir);
    for (const spelled of [
      path,
      `./${path}`,
      ` ${path} `,
      'src/café au lait.ts',
      `../${path}`,
      '.\\app\\src\\café au lait.ts',
      join(dir, path),
      join(alias, path),
      pathToFileURL(join(dir, path)).href,
    ]) {
      expect(await workspace.read(spelled), spelled).toEqual({ path, text: 'text' });
    }
  });

  it('serves text in any usual encoding whole, and says why it serves nothing else', async () => {
    const big = 'a line of text\n'.repeat(200_000);
    const repo = gitRepo({ 'big.txt': big, 'src/pipe': '', 'logo.png': Buffer.from([137, 80, 0, 0]) });
    repo.write({ 'bom.cs': '\ufeffé', 'wide.cs': Buffer.from('\ufeffé', 'utf16le'), huge: big.repeat(3) });
    rmSync(join(repo.dir, 'src/pipe'));
    execFileSync('mkfifo', [join(repo.dir, 'src/pipe')]);
    symlinkSync('bom.cs', join(repo.dir, 'link.cs'));
    const workspace = await openWorkspace(repo.dir);
    expect((await workspace.read('big.txt')).text === big).toBe(true);
    expect((await workspace.read('wide.cs')).text).toBe('é');
    expect(await workspace.read('link.cs')).toEqual({ path: 'bom.cs', text: 'é' });
    await expect(workspace.read('src')).rejects.toThrow('src is a folder.');
    await expect(workspace.read('src/pipe')).rejects.toThrow('not a plain file');
    await expect(workspace.read('logo.png')).rejects.toThrow('binary');
    await expect(workspace.read('huge')).rejects.toThrow('larger than 8 MiB');
  });

  it('needs no git after the first look-up, and sees new files once refreshed', async () => {
    const repo = gitRepo({ 'a.ts': 'old' });
    const workspace = await openWorkspace(repo.dir);
    await workspace.read('a.ts');
    repo.write({ 'a.ts': 'new', 'b.ts': 'created' });
    vi.stubEnv('PATH', scratchDir());
    const { text } = await workspace.read('a.ts').finally(() => vi.unstubAllEnvs());
    expect(text).toBe('new');
    workspace.refresh();
    expect((await workspace.read('b.ts')).text).toBe('created');
  });
});

describe('search and list', () => {
  it('finds literal text in tracked, force-added and new files', async () => {
    const repo = gitRepo({ '[id]/a.ts': 'x\r\n-f(a.*)\r\n', 'i/b.ts': '-f(abc)', 'kept.log': '-f(a.*)' });
    repo.write({ '.gitignore': '*.log', 'new.ts': '-f(a.*)' });
    const workspace = await openWorkspace(repo.dir);
    const first = { file: '[id]/a.ts', line: 2, text: '-f(a.*)' };
    expect((await workspace.search('-f(a.*)')).map(({ file }) => file)).toEqual([
      '[id]/a.ts',
      'kept.log',
      'new.ts',
    ]);
    expect(await workspace.search('-f(', '[id]')).toEqual([first]);
    expect(await workspace.search('-f(', '[id]/a.ts')).toEqual([first]);
    await expect(workspace.search('')).rejects.toThrow('Search for one line');
  });

  it('bounds matches in number and width, and names in number', async () => {
    const repo = gitRepo({ 'min.js': `${'x'.repeat(9000)}needle${'y'.repeat(9000)}` });
    repo.write(Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`many/${n}`, 'hay\n'.repeat(7)])));
    const workspace = await openWorkspace(repo.dir);
    const [match] = await workspace.search('needle');
    expect(match.text).toContain('needle');
    expect(match.text).toHaveLength(240);
    expect(await workspace.search('hay')).toHaveLength(50);
    expect(await workspace.list('/')).toEqual(['many/', 'min.js']);
    expect(await workspace.list('./many/')).toHaveLength(500);
    await expect(workspace.list('min.js')).rejects.toThrow('is a file');
  });
});
