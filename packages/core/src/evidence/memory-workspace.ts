import { RefuteError } from '../errors.js';
import { clip } from '../text.js';
import { numberLines } from './find-quote.js';
import type { Workspace } from './workspace.js';

const MAX_MATCHES = 50;

/** A `Workspace` of files held in memory, by path. It serves every one of them: leave secrets out. */
export function memoryWorkspace(files: Readonly<Record<string, string>>): Workspace {
  const texts = new Map(Object.entries(files));
  const normalize = (path: string): string => path.replace(/^\.?\/|^\.$|\/$/g, '');
  const below = (path: string): string[] =>
    [...texts.keys()].filter((file) => !path || file === path || file.startsWith(`${path}/`)).sort();

  return {
    async read(spelled) {
      const path = normalize(spelled);
      const text = texts.get(path);
      if (text === undefined) throw new RefuteError('input', `${spelled} is not a file in the repository.`);
      return { path, text };
    },
    async search(query, path = '') {
      return below(normalize(path))
        .flatMap((file) =>
          numberLines(texts.get(file) ?? '')
            .filter(({ text }) => text.includes(query))
            .map(({ line, text }) => ({ file, line, text: clip(text, 300) })),
        )
        .slice(0, MAX_MATCHES);
    },
    async list(spelled) {
      const path = normalize(spelled);
      const names = below(path).map((file) => file.slice(path ? path.length + 1 : 0).replace(/\/.*/, '/'));
      return [...new Set(names)].filter(Boolean);
    },
  };
}
