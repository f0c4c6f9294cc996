import type { Command } from 'commander';
import type { CommandDefinition } from './definition.js';

const HELP = `
Examples:
  refute spar review.md
  refute spar findings.json --courts 4 --antithesis codex --thesis claude

When not to use it: spar finds nothing new, it only prunes and revises what you give
it. What one look at the source can settle is a job for verify, which costs far less.

Findings may carry VERIFIED, HUNCH (the default) or QUESTION; the most confident is
challenged first.

Exit codes: 0 no finding stands; 1 a finding stands (an unresolved one does);
2 it could not run, or no ruling was obtained; 130 interrupted.`;

function define(command: Command): Command {
  return command
    .description('debate findings, and prune the false ones')
    .argument('<file>', 'the findings, in any common format; - is standard input')
    .addHelpText('after', HELP);
}

export const sparCommand: CommandDefinition = {
  name: 'spar',
  settings: 'spar',
  define,
  load: async () => (await import('./run-spar.js')).runSparCommand,
};
