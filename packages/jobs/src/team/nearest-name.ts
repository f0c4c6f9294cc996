import { distance } from 'fastest-levenshtein';

const sorted = (word: string): string => [...word].sort().join('');

/** Whether `word` is `name` with one slip (two in a long name), two letters swapped, or its end left off. */
function isTypo(word: string, name: string): boolean {
  const slips = distance(word, name);
  const isSwap = slips === 2 && sorted(word) === sorted(name);
  const isCutShort = word.length >= 3 && name.startsWith(word);
  return slips <= (name.length > 7 ? 2 : 1) || isSwap || isCutShort;
}

/** The name that a user most likely meant. */
export function nearestName(
  typed: string,
  names: readonly string[],
  { typosOnly = false }: { typosOnly?: boolean } = {},
): string | undefined {
  const word = typed.toLowerCase().slice(0, 100);
  const typos = names.filter((name) => isTypo(word, name));
  const candidates = typosOnly || typos.length > 0 ? typos : [...names];
  return candidates.sort((one, other) => distance(word, one) - distance(word, other))[0];
}
