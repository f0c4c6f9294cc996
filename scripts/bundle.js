// Bundles the commands into dist/, which needs no node_modules and starts faster than the packages do.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { refute: 'packages/cli/dist/bin.js', 'refute-eval': 'packages/eval/dist/bin.js' },
  outdir: 'dist',
  bundle: true,
  // Keeps lazy imports lazy: Ink and undici load only on the paths that use them.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['react-devtools-core'],
  define: { 'process.env.NODE_ENV': '"production"' },
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  metafile: true,
  logLevel: 'warning',
});

// The bundle holds other people's code, whose licences must travel with it.
const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
  return [`== ${name} ${version} (${license})`, ...texts].join('\n\n');
});
writeFileSync('dist/LICENSES.txt', `${notices.join('\n\n')}\n`);
