import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { repoPath } from '#testing/run-command.js';

/** The arrows of docs/architecture.md. */
const MAY_IMPORT = {
  action: ['core', 'jobs', 'providers'],
  cli: ['core', 'jobs', 'providers', 'tui'],
  core: [],
  eval: ['core', 'jobs', 'providers'],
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

/** For each folder or file, those beside it that it imports, with one import as the evidence. */
function siblingImports(sources) {
  const graph = new Map();
  for (const [file, text] of Object.entries(sources)) {
    // A bundler would drop the type imports.
    for (const [, specifier] of text.matchAll(/\b(?:from|import)\s*\(?'(\.[^']*)'/g)) {
      const ends = [file, posix.join(posix.dirname(file), specifier)];
      const [from, to] = ends.map((path) => path.replace(/\.\w+$/, '.*').split('/'));
      const depth = from.findIndex((name, at) => name !== to[at]) + 1;
      const [importer, imported] = [from, to].map((names) => names.slice(0, depth).join('/'));
      graph.set(importer, (graph.get(importer) ?? new Map()).set(imported, `${file} imports ${specifier}`));
    }
  }
  return graph;
}

/** The imports that lie on a cycle through a folder. */
function folderCycles(sources) {
  const graph = siblingImports(sources);
  const reachedFrom = (start) => {
    const reached = new Set([start]);
    for (const node of reached) for (const next of graph.get(node)?.keys() ?? []) reached.add(next);
    return reached;
  };
  const isFolder = (node) => !node.endsWith('.*');
  return [...graph].flatMap(([importer, imports]) =>
    [...imports]
      .filter(([imported]) => [importer, imported].some(isFolder) && reachedFrom(imported).has(importer))
      .map(([, evidence]) => evidence),
  );
}

it.each(Object.keys(MAY_IMPORT))('%s has no cycle between folders', (name) => {
  const source = repoPath(`packages/${name}/src`);
  const files = readdirSync(source, { recursive: true }).filter((file) => /(?<!\.test)\.tsx?$/.test(file));
  const sources = Object.fromEntries(files.map((file) => [file, readFileSync(`${source}/${file}`, 'utf8')]));
  expect(folderCycles(sources)).toEqual([]);
});

it('sees a cycle at any depth, through a type, a lazy import or a file beside the folder', () => {
  const downwards = { 'x/a/one.ts': "import type { T } from '../b/two.js';" };
  expect(folderCycles(downwards)).toEqual([]);
  expect(folderCycles({ ...downwards, 'x/b/three.ts': "await import('../a/four.js');" })).toHaveLength(2);
  const roundabout = { 'x/b/two.ts': "export * from '../c.js';", 'x/c.ts': "import './a/four.js';" };
  expect(folderCycles({ ...downwards, ...roundabout })).toHaveLength(3);
});
