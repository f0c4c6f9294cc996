import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { publint } from 'publint';
import { expect, it } from 'vitest';
import { modelServer } from '#testing/model-server.js';
import { packTarballs } from '#testing/pack.js';
import { holds } from '#testing/replies.js';
import { repoPath, runNode } from '#testing/run-command.js';
import { gitRepo, scratchDir } from '#testing/scratch.js';

const PACKAGES = readdirSync(repoPath('packages')).sort();

it('packs each package with its README and licence and no test, and publint has no remark', async () => {
  const tarballs = packTarballs();
  expect(Object.keys(tarballs).sort()).toEqual(PACKAGES);
  for (const file of Object.values(tarballs)) {
    const listing = execFileSync('tar', ['-tzf', file], { encoding: 'utf8' }).split('\n');
    expect(listing).toEqual(expect.arrayContaining(['package/README.md', 'package/LICENSE']));
    expect(listing.filter((path) => /\.test\./.test(path))).toEqual([]);
    const { messages } = await publint({
      pack: { tarball: new Uint8Array(readFileSync(file)).buffer },
      level: 'warning',
    });
    expect(messages, file).toEqual([]);
  }
});

it('installs the tarballs together, and their commands run unbundled', async () => {
  const { action: _, ...tarballs } = packTarballs();
  const cwd = scratchDir({ 'package.json': '{}' });
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', ...Object.values(tarballs)], { cwd });
  const { env } = await modelServer(() => holds());
  const run = (name, args) => runNode(join(cwd, 'node_modules/.bin', name), args, { env });
  expect((await run('refute', ['Two is prime.'])).stdout).toMatch(/^SURVIVED/);
  expect(await run('refute-eval', ['run', '--arms', 'single', '--limit', '2', '--out', 'run'])).toMatchObject(
    { code: 0 },
  );
});

it.each([
  ['eval', ['eval']],
  ['tui', ['cli', 'tui']],
  ['providers', ['action', 'cli', 'eval', 'jobs', 'providers']],
])('a breaking change to %s bumps %j and no other', (changed, bumped) => {
  const manifests = PACKAGES.map((name) => `packages/${name}/package.json`);
  const copied = [
    'package.json',
    'pnpm-workspace.yaml',
    '.changeset/config.json',
    'examples/package.json',
    ...manifests,
  ];
  const repo = gitRepo(
    Object.fromEntries(copied.map((path) => [path, readFileSync(repoPath(path), 'utf8')])),
  );
  repo.commit({ '.changeset/change.md': `---\n"@refute/${changed}": major\n---\n\nA change.\n` });
  execFileSync(repoPath('node_modules/.bin/changeset'), ['version'], { cwd: repo.dir });
  expect(repo.git('diff', '--name-only', '--', '*package.json').trim().split('\n')).toEqual(
    bumped.map((name) => `packages/${name}/package.json`),
  );
  execFileSync(process.execPath, [repoPath('scripts/copy-version.js')], { cwd: repo.dir });
  const versionOf = (path) => JSON.parse(readFileSync(join(repo.dir, path), 'utf8')).version;
  expect(versionOf('package.json')).toBe(versionOf('packages/cli/package.json'));
});
