import { RefuteError } from '@refute/core';
import { nearestName } from '@refute/jobs';
import { SUBCOMMANDS } from './subcommands.js';

const FLAGS = ['help', 'version'];

/** The command that a lone word is a slip away from. */
export function meantCommand(word: string): string | undefined {
  if (!/^[\w-]+$/.test(word)) return undefined;
  const meant = nearestName(word, [...SUBCOMMANDS.map(({ name }) => name), ...FLAGS], { typosOnly: true });
  return meant && FLAGS.includes(meant) ? `--${meant}` : meant;
}

export function noCommand(word: string, meant?: string): RefuteError {
  const hint = meant ? ` Did you mean "refute ${meant}"?` : '';
  return new RefuteError(
    'input',
    `"${word}" is no command; see --help.${hint} A claim is a sentence, in quotes, or a word after "--".`,
  );
}
