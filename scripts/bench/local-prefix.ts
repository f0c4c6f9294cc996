import { diffTarget, type LLMClient, type LLMRequest, pickLenses, runPanel } from '@refute/core';
import { connectModels, resolveModels } from '@refute/providers';
import type { Ratio } from './measure.js';

const FUNCTIONS = 60;

/** A new file of 11 kB: about the most that fits, with replies, in a context of 8,192 tokens. */
function sampleDiff(): string {
  const lines = Array.from({ length: FUNCTIONS }, (_, tier) => [
    `+export function priceForTier${tier}(items, discount) {`,
    '+  const total = items.reduce((sum, item) => sum + item.price, 0);',
    `+  return total > ${(tier + 1) * 10} ? total * (1 - discount) : total;`,
    '+}',
    '+',
  ]).flat();
  return ['--- /dev/null', '+++ b/src/prices.js', `@@ -0,0 +1,${lines.length} @@`, ...lines, ''].join('\n');
}

/**
 * The model's time for five lenses on a diff, when they share one evaluation of their prefix and when each
 * evaluates it anew: until their replies begin, and for the whole panel with its replies and repairs.
 */
export async function measureLocalPrefix(): Promise<Ratio[]> {
  const [model = ''] = resolveModels(['local'], process.env);
  const { client, close } = await connectModels({ models: [model], env: process.env });
  // The model keeps only its last prompt, so an unrelated one makes it forget.
  const unrelated: LLMRequest = {
    model,
    messages: [{ role: 'system', content: '-' }],
    schema: { name: 'nothing', schema: { type: 'null' } },
  };

  async function timePanel(forgetBetweenLenses: boolean): Promise<Record<'prompts' | 'panel', number>> {
    const seconds = { prompts: 0, panel: 0 };
    let failure: unknown;
    const timed: LLMClient = {
      async complete(request) {
        const isRepair = request.messages.some(({ role }) => role === 'assistant');
        if (forgetBetweenLenses && !isRepair) await client.complete(unrelated);
        const start = performance.now();
        let begun: number | undefined;
        const onText = (): void => {
          begun ??= performance.now();
        };
        const reply = await client.complete({ ...request, onText }).catch((error) => {
          failure = error;
          throw error;
        });
        const end = performance.now();
        seconds.panel += (end - start) / 1000;
        if (!isRepair) seconds.prompts += ((begun ?? end) - start) / 1000;
        return reply;
      },
    };
    await client.complete(unrelated);
    await runPanel(timed, diffTarget(sampleDiff()), { model, lenses: pickLenses(5), concurrency: 1 });
    // The panel takes a failed call for an errored vote; here it would pass for a fast one.
    if (failure) throw failure;
    return seconds;
  }

  try {
    const shared = await timePanel(false);
    const separate = await timePanel(true);
    return (['prompts', 'panel'] as const).map((part) => ({
      work: `--local, prefix five times / once: the ${part}`,
      ours: separate[part],
      theirs: shared[part],
      unit: 's',
      target: { atLeast: 2.5 },
    }));
  } finally {
    await close();
  }
}
