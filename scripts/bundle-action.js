// Writes the Action's committed bundle, or with --check fails unless it is what the sources give.
// A folder as the argument takes the place of packages/action/bundle.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { FOR_NODE, thirdPartyNotices } from './bundling.js';
import { root } from './tools.js';

const { values, positionals } = parseArgs({
  options: { check: { type: 'boolean' } },
  allowPositionals: true,
});
const [folder = join(root, 'packages/action/bundle')] = positionals;

/**
 * The Action refuses a local model and an agent program before it connects, so what they load is left out.
 * @type {import('esbuild').Plugin}
 */
const hostedModelsOnly = {
  name: 'hosted-models-only',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\// }, ({ kind, importer }) =>
      kind === 'dynamic-import' && /[\\/]models[\\/](local|agents)[\\/]/.test(importer)
        ? { path: 'program', namespace: 'left-out' }
        : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: 'left-out' }, () => ({
      contents: "throw new Error('The Action runs no local model or agent program.');",
    }));
  },
};

const { outputFiles, metafile } = await build({
  ...FOR_NODE,
  entryPoints: ['packages/action/src/main.ts'],
  // From the sources, so that no stale build can get in.
  tsconfig: 'tsconfig.json',
  // GitHub's toolkit would bring an older copy, for a `fetch` and a `ProxyAgent` that this one has too.
  alias: { undici: './packages/providers/node_modules/undici' },
  plugins: [hostedModelsOnly],
  write: false,
});
// Much is read that is then shaken out.
const held = Object.values(metafile.outputs)[0]?.inputs ?? {};
const inputs = Object.entries(metafile.inputs).filter(([path]) => held[path]?.bytesInOutput);
const files = {
  'index.mjs': outputFiles[0]?.text ?? '',
  'third-party.txt': thirdPartyNotices({ ...metafile, inputs: Object.fromEntries(inputs) }),
};

for (const [name, text] of Object.entries(files)) {
  const path = join(folder, name);
  if (!values.check) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`${path} is out of date. Run "npm run bundle:action" and commit the result.`);
    process.exitCode = 1;
  }
}
