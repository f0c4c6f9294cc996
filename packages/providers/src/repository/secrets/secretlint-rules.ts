import type { Range } from './mask.js';

/**
 * A comment in the code must not turn masking off. The others mark more than the secret, or need a whole
 * file: `find-secrets.ts` covers what they look for.
 */
const UNUSED = /-(?:filter-comments|aws|gcp|privatekey|basicauth|database-connection-string)$/;

/**
 * The tokens that secretlint's recommended rules know. They are called directly, since secretlint's own
 * runner keeps timings of every call for as long as the process lives.
 */
export async function findKnownTokens(content: string): Promise<Range[]> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  const ranges: Range[] = [];
  const context = {
    createTranslator: () => () => ({}),
    report: ({ range }: { range: Range }) => ranges.push(range),
  };
  for (const rule of rules) {
    if (!UNUSED.test(rule.meta.id)) await rule.create(context as never, {}).file?.({ content } as never);
  }
  return ranges;
}
