import { RefuteError } from './errors.js';
import { requireCount } from './run/run.js';

/** One way of looking for a flaw. */
export interface Lens {
  id: string;
  /** Told to the refuter, after the target. */
  instruction: string;
}

const DEFAULT_REFUTERS = 5;

/** In the order in which `-n` takes them. */
export const LENSES: readonly Lens[] = [
  { id: 'correctness', instruction: 'Look for a concrete case or step where it is wrong. Work one through.' },
  {
    id: 'evidence',
    instruction:
      'Look for support that is missing, cherry-picked or cannot be reproduced, where the conclusion depends on it. Established facts need no source.',
  },
  {
    id: 'edgecases',
    instruction:
      'Look at boundaries, empty and null, overflow, races and ordering, within the cases that it covers.',
  },
  {
    id: 'security',
    instruction:
      'Look for injection, auth bypass, exposed data and unchecked input that an attacker can really reach.',
  },
  {
    id: 'consistency',
    instruction: 'Look for contradictions, hidden assumptions that are false, and over-generalisation.',
  },
  {
    id: 'feasibility',
    instruction: 'Look at speed, cost, latency and what happens in operation, at a realistic scale.',
  },
];

/**
 * The first N lenses, or those with these ids. None comes twice, since it would count twice:
 * a number above the lenses there are is capped.
 */
export function pickLenses(
  choice: number | readonly string[] = DEFAULT_REFUTERS,
  available: readonly Lens[] = LENSES,
): Lens[] {
  if (typeof choice === 'number') {
    requireCount('number of refuters', choice);
    return available.slice(0, choice);
  }
  const picked = choice.map((name) => {
    const lens = available.find(({ id }) => id === name.trim().toLowerCase());
    if (lens) return lens;
    const known = available.map(({ id }) => id).join(', ');
    throw new RefuteError('input', `Unknown lens "${name}". Choose from: ${known}.`);
  });
  return [...new Set(picked)];
}

/** A lens from Markdown. Its id is the `name` in its front matter, or else the name given here. */
export function parseLens(name: string, markdown: string): Lens {
  const text = markdown.replace(/\r\n?/g, '\n').trim();
  const frontMatter = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s.exec(text);
  const declared = /^(?:name|id)[ \t]*:(.+)$/im.exec(frontMatter?.[1] ?? '')?.[1];
  const id = (declared ?? name)
    .toLowerCase()
    .match(/[\p{L}\p{N}_]+/gu)
    ?.join('-');
  const instruction = text.slice(frontMatter?.[0].length).trim();
  if (!id || !instruction) {
    throw new RefuteError('input', `The lens "${name}" needs a name, and text that says what to look for.`);
  }
  return { id, instruction };
}
