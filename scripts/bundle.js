// Bundles the commands into dist/, which needs no node_modules and starts faster than the packages do.
import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { FOR_NODE, thirdPartyNotices } from './bundling.js';

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  ...FOR_NODE,
  entryPoints: { refute: 'packages/cli/src/bin.ts', 'refute-eval': 'packages/eval/src/bin.ts' },
  outdir: 'dist',
  tsconfig: 'tsconfig.json',
  // Keeps lazy imports lazy: Ink and undici load only on the paths that use them.
  splitting: true,
  external: ['react-devtools-core'],
  define: { 'process.env.NODE_ENV': '"production"' },
});
writeFileSync('dist/third-party.txt', thirdPartyNotices(metafile));
