// Bundles the commands into dist/, which needs no node_modules and starts faster than the packages do.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
await build({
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
  logLevel: 'warning',
});
