import { describe, expect, it } from 'vitest';
import { gitRepo, scratchDir } from '#testing/scratch.js';
import { diffExclusions } from '../../index.js';

async function excluded(paths, options) {
  const files = paths.map((path) => ({ added: 1, removed: 0, hunks: [], ...(path.path ? path : { path }) }));
  const exclude = await diffExclusions(files, options);
  return files.flatMap(({ path }) => (exclude(path) ? `${path} ${exclude(path)}` : []));
}

describe('diffExclusions', { timeout: 60_000 }, () => {
  it.each([
    [['*.{md,snap}'], ['docs/a.md', 'src/.b.snap']],
    [['docs/'], ['docs/a.md', 'src/docs/c.ts']],
    [['/docs', ''], ['docs/a.md']],
    [['./src/**', '!*.ts'], ['src/.b.snap']],
  ])('reads %j as .gitignore would', async (ignore, expected) => {
    const paths = ['docs/a.md', 'src/.b.snap', 'src/docs/c.ts'];
    expect(await excluded(paths, { ignore, cwd: scratchDir() })).toEqual(
      expected.map((path) => `${path} ignored`),
    );
  });

  it("follows the base's attributes, not the working tree's", async () => {
    const { dir, write } = gitRepo({
      '.gitattributes': 'api/** linguist-generated\napi/own.ts -linguist-generated\n',
      'lib/.gitattributes': '*.js linguist-vendored=true\n',
    });
    write({ '.gitattributes': '* linguist-generated\n' });
    const moved = { path: 'api/auth.ts', oldPath: 'auth.ts' };
    const paths = ['../outside', '/absolute', 'api/a.ts', 'api/own.ts', moved, 'b.ts', 'lib/é.js'];
    expect(await excluded(paths, { cwd: `${dir}/lib` })).toEqual(['api/a.ts generated', 'lib/é.js vendored']);
  });

  it('does not let a committed change mark itself', async () => {
    const { dir, commit } = gitRepo({ '.gitattributes': 'old.ts linguist-generated\n' });
    commit({ 'src/.gitattributes': '* linguist-generated\n' });
    const paths = ['src/.gitattributes', 'src/a.ts', 'old.ts'];
    expect(await excluded(paths, { cwd: dir })).toEqual(['old.ts generated']);
    expect(await excluded(paths, { cwd: dir, base: 'HEAD~' })).toEqual(['old.ts generated']);
    await expect(excluded(paths, { cwd: dir, base: 'nowhere' })).rejects.toThrow(/"nowhere" is not a branch/);
  });
});
