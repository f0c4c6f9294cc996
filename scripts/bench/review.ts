import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitIn, largeRepository } from './large-repository.js';
import { median, type Ratio, REFUTE, weighNode } from './measure.js';
import { withScriptedModel } from './scripted-model.js';

const ROUNDS = 5;
const CHANGED_FILES = 25;
const TURNS = 3;
const AIM = { ms: 2000, mb: 200 };
const WAYS = { 'working tree': [], '--staged': ['--staged'], 'a commit': ['HEAD'] };

/** 50 kB of diff. */
function change(cwd: string): void {
  for (let folder = 0; folder < CHANGED_FILES; folder++) {
    const line = (_: unknown, at: number): string =>
      `export const rate${folder}x${at} = (sum) => sum * ${at};\n`;
    appendFileSync(join(cwd, `${folder}/1.js`), Array.from({ length: 42 }, line).join(''));
  }
}

/** Each of two refuters looks up five things in each of three turns. No two are alike, and 18 search every file. */
function lookUp(body: string): string {
  const turn = body.split('"role":"assistant"').length - 1;
  const folder = 100 + turn * 2 + Number(body.includes('Lens: correctness'));
  const lookups = [
    ...[10, 11, 12].map((file) => ({ action: 'search', path: '', query: `// ${folder} ${file}`, line: 0 })),
    { action: 'read', path: `${folder}/2.js`, query: '', line: 1 },
    { action: 'list', path: String(folder), query: '', line: 0 },
  ];
  return JSON.stringify({ lookups: turn < TURNS ? lookups : [], objections: [] });
}

function measureWay(name: string, args: string[]): Promise<Ratio[]> {
  return withScriptedModel(
    0,
    async ({ env, bodies }) => {
      const runs: Record<keyof typeof AIM, number>[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        runs.push(await weighNode([REFUTE, 'review', '--full', ...args], env));
      }
      if (!bodies.some((body) => body.includes('105/12.js:1'))) throw new Error('A search found nothing.');
      return (['ms', 'mb'] as const).map((figure) => ({
        work: `review in 30,000 files, ${name} / the aim`,
        ours: median(runs.map((run) => run[figure])),
        theirs: AIM[figure],
        unit: figure === 'ms' ? 'ms' : 'MB',
        target: { atMost: 1 },
      }));
    },
    lookUp,
  );
}

export async function measureReview(): Promise<Ratio[]> {
  const cwd = largeRepository('reviewed');
  change(cwd);
  gitIn(cwd, 'add', '-A');
  const ratios: Ratio[] = [];
  for (const [name, args] of Object.entries(WAYS)) {
    if (args === WAYS['a commit']) gitIn(cwd, 'commit', '-qm', 'change');
    ratios.push(...(await measureWay(name, [...args, '--repo', cwd])));
  }
  return ratios;
}
