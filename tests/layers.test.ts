import { readdirSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { repoPath } from '#testing/run-command.js';

/** The arrows of docs/architecture.md. */
const MAY_IMPORT = {
  action: ['core', 'providers'],
  cli: ['core', 'jobs', 'providers', 'tui'],
  core: [],
  eval: ['core', 'providers'],
  jobs: ['core', 'providers'],
  providers: ['core'],
  tui: ['core'],
};

/** Which files a package's source reaches, and which packages it imports. */
async function importsOf(name) {
  const { metafile } = await build({
    absWorkingDir: repoPath(`packages/${name}`),
    entryPoints: readdirSync(repoPath(`packages/${name}/src`), { recursive: true })
      .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
      .map((file) => `src/${file}`),
    bundle: true,
    splitting: true,
    format: 'esm',
    packages: 'external',
    tsconfigRaw: { compilerOptions: { jsx: 'react-jsx' } },
    outdir: 'unwritten',
    write: false,
    metafile: true,
  });
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  const names = imports.flatMap(
    ({ path, external }) => (external && /^(?:@[^/]+\/)?[^./<][^/]*/.exec(path)?.[0]) || [],
  );
  return { files: Object.keys(metafile.inputs), packages: [...new Set(names)] };
}

it('knows every package', () => {
  expect(readdirSync(repoPath('packages')).sort()).toEqual(Object.keys(MAY_IMPORT));
});

it.each(Object.entries(MAY_IMPORT))(
  '%s imports only what it declares, and only downwards',
  async (name, below) => {
    const manifest = JSON.parse(readFileSync(repoPath(`packages/${name}/package.json`), 'utf8'));
    const declared = Object.keys({
      ...manifest.devDependencies,
      ...manifest.peerDependencies,
      ...manifest.dependencies,
    });
    const { files, packages } = await importsOf(name);
    expect(files.filter((file) => file.startsWith('..'))).toEqual([]);
    expect(packages.filter((used) => !used.startsWith('node:') && !declared.includes(used))).toEqual([]);
    expect(declared.filter((each) => each.startsWith('@refute/'))).toEqual(
      below.map((each) => `@refute/${each}`),
    );
    if (name === 'core') expect([...declared, ...packages]).toEqual([]);
  },
);
