import type { Command } from 'commander';
import type { CommandDefinition } from './definition.js';

const HELP = `
Examples:
  eslint -f json . | refute verify -
  refute verify review.md --host claude
  refute verify scan.sarif -o checked.sarif

A finding is refuted only with a checked citation of the code that removes the risk.
The report is Markdown unless --format says otherwise.

Exit codes: 0 no finding stands; 1 a finding stands (an unresolved one does);
2 it could not run, or no ruling was obtained; 130 interrupted.`;

function define(command: Command): Command {
  return command
    .description('have a second model check findings against the repository')
    .argument('<file>', 'the findings, in any common format; - is standard input')
    .addHelpText('after', HELP);
}

export const verifyCommand: CommandDefinition = {
  name: 'verify',
  settings: 'verify',
  define,
  load: async () => (await import('./run-verify.js')).runVerifyCommand,
};
