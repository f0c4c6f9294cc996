import type { ZodType } from 'zod';

/** The value of a JSON text, or undefined where it is not JSON of that shape. */
export function readJson<T>(shape: ZodType<T>, text: string): T | undefined {
  try {
    return shape.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
