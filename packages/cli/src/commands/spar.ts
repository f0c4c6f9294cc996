import type { Command } from 'commander';
import { addCostFlags, addModelFlags, addOutputFlags, wholeNumber } from '../flags.js';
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
  command
    .description('debate findings, and prune the false ones')
    .argument('<file>', 'the findings, in any common format; - is standard input')
    .option('--repo <dir>', 'the repository (default: the current one)')
    .option('--max-rounds <n>', 'in one court (default: twice its findings, and 4 more)', wholeNumber)
    .option('--courts <n>', 'debate each finding in its own court, n at a time', wholeNumber);
  addModelFlags(command)
    .option('--antithesis <model>', 'the model that challenges')
    .option('--thesis <model>', 'the model that defends or concedes')
    .option('--synthesis <model>', 'the model that decides')
    .option('--auditor <model>', 'the model that audits the debate');
  return addOutputFlags(addCostFlags(command)).addHelpText('after', HELP);
}

export const sparCommand: CommandDefinition = {
  name: 'spar',
  define,
  load: async () => (await import('./run-spar.js')).runSparCommand,
};
