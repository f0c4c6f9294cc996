/** A shorter key is a placeholder, such as "none", which ordinary words contain. */
const SHORTEST_SECRET = 8;

/** The text, with `mask` in place of each key. */
export function redactKeys(text: string, keys: ReadonlyArray<string | undefined>, mask = '[key]'): string {
  const secrets = keys.filter((key): key is string => (key ?? '').length >= SHORTEST_SECRET);
  // One key may contain another, whose removal would leave the rest of it readable.
  secrets.sort((a, b) => b.length - a.length);
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, mask), text);
}
