import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { pathOf, type Ratio } from './measure.js';

const AIM_KB = 25;

function sizeOf(work: string, exported: string): Ratio {
  const { outputFiles } = buildSync({
    stdin: {
      contents: `export ${exported} from './dist/index.js';`,
      resolveDir: pathOf('../../packages/core'),
    },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  const code = outputFiles[0]?.contents ?? '';
  const ours = gzipSync(code, { level: 9 }).length / 1000;
  return {
    work: `${work} (${Math.round(code.length / 1000)} kB), gzipped / the aim`,
    ours,
    theirs: AIM_KB,
    unit: 'kB',
    target: { atMost: 1 },
  };
}

export async function measureCoreSize(): Promise<Ratio[]> {
  return [
    sizeOf('all of core', '*'),
    sizeOf('a panel on claims', '{ runPanel, claimTarget, pickLenses }'),
    sizeOf('a panel on diffs', '{ runPanels, planDiff, pickLenses }'),
  ];
}
