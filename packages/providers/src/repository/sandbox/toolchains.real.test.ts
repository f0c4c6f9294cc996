import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { CACHE, npmPackages } from '#testing/install.js';
import { installPrograms } from '#testing/sandbox.js';
import { cleanEnv, gitRepo, scratchDir, writeFiles } from '#testing/scratch.js';
import { readChange, withSandbox } from '../../index.js';

beforeAll(() => installPrograms('bwrap', 'python3', 'go'));

/** What a probe observes on the uncommitted change, and before it. */
async function bothSides(repo, probe, { env = cleanEnv(), ...options } = {}) {
  const { root, writeFiles } = await readChange({ kind: 'base', base: 'main' }, { cwd: repo.dir, env });
  return withSandbox({ root, writeFiles, env, ...options }, async (sandbox) => {
    const runs = [
      await sandbox.run(probe, { kind: 'change' }, {}),
      await sandbox.run(probe, { kind: 'before' }, {}),
    ];
    return runs.map(({ observed, output }) => observed ?? output);
  });
}

const OBSERVE =
  "import { writeFileSync } from 'node:fs'; const observe = (value) => writeFileSync(process.env.REFUTE_OBSERVED, String(value));";

function workspace() {
  const repo = gitRepo({
    '.gitignore': 'node_modules\n',
    'packages/price/package.json': '{ "name": "price", "type": "module", "main": "index.js" }',
    'packages/price/index.js': 'export const price = 900;',
    'packages/shop/package.json': '{ "name": "shop", "type": "module" }',
  });
  repo.write({ 'packages/price/index.js': 'export const price = 1000;' });
  return repo;
}

describe.each([
  ['in the sandbox', {}],
  ['with no sandbox', { unsafe: true }],
])('%s', (_, options) => {
  it.each([
    ['npm', 'node_modules', '../packages/price'],
    ['pnpm', 'packages/shop/node_modules', '../../price'],
  ])("follows %s's link to a workspace into the copy", async (_, folder, target) => {
    const repo = workspace();
    mkdirSync(join(repo.dir, folder));
    symlinkSync(target, join(repo.dir, folder, 'price'));
    const content = `${OBSERVE} import { price } from 'price'; observe(price);`;
    const probe = { path: 'packages/shop/probe.js', content, command: 'node packages/shop/probe.js' };
    expect(await bothSides(repo, probe, options)).toEqual(['1000', '900']);
  });

  it("follows a virtual environment's editable install into the copy", async () => {
    const repo = gitRepo({ 'src/shop/__init__.py': 'PRICE = 900\n' });
    repo.write({ 'src/shop/__init__.py': 'PRICE = 1000\n' });
    execFileSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: repo.dir });
    const ask = ['-c', 'import site; print(site.getsitepackages()[0], end="")'];
    const packages = execFileSync(join(repo.dir, '.venv/bin/python'), ask, { encoding: 'utf8' });
    // As `pip install -e` and uv leave it.
    writeFiles(packages, { '__editable__.shop-1.pth': `${repo.dir}/src\n`, 'installed.py': 'UNIT = "c"\n' });
    repo.write({ '.venv/.gitignore': '*\n' });
    const content =
      'import os, shop, installed\nopen(os.environ["REFUTE_OBSERVED"], "w").write(f"{shop.PRICE}{installed.UNIT}")\n';
    const probe = { path: 'probe.py', content, command: 'python probe.py' };
    expect(await bothSides(repo, probe, options)).toEqual(['1000c', '900c']);
  });
});

it('runs Vitest on TypeScript, with settings of its own', async () => {
  const repo = gitRepo({
    '.gitignore': 'node_modules\n',
    'package.json': '{ "type": "module" }',
    'vitest.config.ts': 'export default { test: { globals: true } };',
    'price.ts': 'export const price: number = 900;',
  });
  repo.write({ 'price.ts': 'export const price: number = 1000;' });
  const installed = await npmPackages({ vitest: '3.2.4', vite: '6.3.5' });
  cpSync(installed, join(repo.dir, 'node_modules'), { recursive: true, verbatimSymlinks: true });
  const content = `${OBSERVE} import { price } from './price'; test('price', () => observe(price));`;
  expect(await bothSides(repo, { path: 'probe.test.ts', content, command: 'vitest run' })).toEqual([
    '1000',
    '900',
  ]);
});

it("runs Go with the user's build cache", async () => {
  const main = (price) => `package shop\n\nconst Price = "${price}"\n`;
  const content = `package main\n\nimport ("os"; "example.com/shop")\n\nfunc main() { os.WriteFile(os.Getenv("REFUTE_OBSERVED"), []byte(shop.Price), 0o600) }\n`;
  const repo = gitRepo({ 'go.mod': 'module example.com/shop\n\ngo 1.20\n', 'shop.go': main(900) });
  repo.write({ 'shop.go': main(1000) });
  const env = cleanEnv({ GOCACHE: join(CACHE, 'go-build'), CGO_ENABLED: '0' });
  execFileSync('go', ['build', 'os'], { env });
  const probe = { path: 'probe/main.go', content, command: 'go run ./probe' };
  expect(await bothSides(repo, probe, { env })).toEqual(['1000', '900']);
});

it('mounts a toolchain from the home folder, and nothing beside it', async () => {
  const HOME = scratchDir({ '.nvm/v20/etc/npmrc': 'token', '.nvm/v20/bin/.keep': '' });
  const node = join(HOME, '.nvm/v20/bin/node');
  // Like a version manager's stand-in, it says where the real program is.
  writeFileSync(node, `#!/bin/sh\nprintf '${node}\\nv20'\n`, { mode: 0o755 });
  const env = cleanEnv({ HOME, PATH: `${HOME}/.nvm/v20/bin:${process.env.PATH}` });
  const content = `(command -v node; ls ${HOME}/.nvm/v20) > "$REFUTE_OBSERVED"`;
  const [observed] = await bothSides(
    workspace(),
    { path: 'probe.sh', content, command: 'sh probe.sh' },
    { env },
  );
  expect(observed).toBe(`${node}\nbin\n`);
});
