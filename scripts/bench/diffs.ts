import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTurn, medians, pathOf, type Ratio, REFUTE, SCRATCH, timeNode } from './measure.js';
import { withScriptedModel } from './scripted-model.js';

const ROUNDS = 5;

/** Writes a git diff of about this size, with five hunks a file, and gives its name. */
function writeDiff(bytes: number): string {
  const hunk = (index: number): string => {
    const context = `   const subtotal${index} = items.reduce((sum, item) => sum + item.price, 0);\n`.repeat(
      3,
    );
    const change = `-  return subtotal${index} * rate;\n+  const taxed = subtotal${index} * rate;\n+  return round(taxed);\n`;
    return `@@ -${index * 40 + 1},7 +${index * 41 + 1},8 @@ function total${index}(items) {\n${context}${change}${context}`;
  };
  const hunks = [0, 1, 2, 3, 4].map(hunk).join('');
  let diff = '';
  for (let file = 0; diff.length < bytes; file++) {
    const path = `src/module${file}.js`;
    diff += `diff --git a/${path} b/${path}\nindex 1a2b3c4..5d6e7f8 100644\n--- a/${path}\n+++ b/${path}\n${hunks}`;
  }
  writeFileSync(join(SCRATCH, `${bytes}.diff`), diff);
  return `${bytes}.diff`;
}

const parsing = (parser: string, file: string) => async (): Promise<Record<'ms' | 'mb' | 'files', number>> =>
  JSON.parse((await timeNode(['--expose-gc', pathOf('programs/parse-once.js'), parser, file])).stdout);

export async function measureDiffParser(): Promise<Ratio[]> {
  const [large, small] = [writeDiff(50e6), writeDiff(5e6)];
  const rivals = await inTurn(ROUNDS, parsing('refute', large), parsing('parse-diff', large));
  const files = medians(rivals, 'files');
  if (files.ours !== files.theirs) throw new Error('The two parsers found different files.');
  const sizes = await inTurn(ROUNDS, parsing('refute', large), parsing('refute', small));
  return [
    { work: 'parsing 50 MB / parse-diff', ...medians(rivals, 'ms'), unit: 'ms', target: { atMost: 1 } },
    { work: 'parsing 50 MB / 5 MB', ...medians(sizes, 'ms'), unit: 'ms', target: { atMost: 11 } },
    { work: 'the same, memory held', ...medians(sizes, 'mb'), unit: 'MB', target: { atMost: 11 } },
  ];
}

export function measureSharedPrompt(): Promise<Ratio[]> {
  return withScriptedModel(0, async ({ env, bodies }) => {
    await timeNode([REFUTE, '--pr', writeDiff(40_000)], env);
    const prompts = bodies.map((body) =>
      Buffer.from(
        JSON.parse(body)
          .messages.map(({ content }: { content: string }) => content)
          .join(''),
      ),
    );
    const shared = prompts[0]?.findIndex((byte, at) => prompts.some((prompt) => prompt[at] !== byte)) ?? 0;
    const all = Buffer.concat(prompts).length;
    return [
      {
        work: 'shared / all prompt bytes, 40 kB diff',
        ours: shared * prompts.length,
        theirs: all,
        unit: 'B',
        target: { atLeast: 0.98 },
      },
    ];
  });
}
