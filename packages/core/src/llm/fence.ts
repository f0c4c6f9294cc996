export function hash(text: string, seed: number): number {
  let value = seed;
  for (let index = 0; index < text.length; index++)
    value = Math.imul(value ^ text.charCodeAt(index), 16777619);
  return value >>> 0;
}

/**
 * Wraps untrusted text in a tag that the text does not contain, so that it cannot close it.
 * The tag depends on the text alone, so that caches hit.
 */
export function fence(label: string, text: string): string {
  for (let seed = 2166136261; ; seed++) {
    const tag = `${label}-${hash(text, seed).toString(36)}`;
    if (!text.includes(tag)) return `<${tag}>\n${text}\n</${tag}>`;
  }
}
