import * as z from 'zod/mini';

/** A field that counts as absent when it is missing, null or of another type: servers differ in all three. */
export function lenient<T extends z.ZodMiniType>(schema: T): z.ZodMiniCatch<z.ZodMiniOptional<T>> {
  return z.catch(z.optional(schema), undefined);
}

export const amount = lenient(z.number().check(z.gte(0)));

/** The value of a JSON text, or else the text itself. */
export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
