import { type Command, Option } from 'commander';
import { addCostFlags, addModelFlags, addOutputFlags } from '../flags.js';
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
  const host = new Option(
    '--host <agent>',
    'who wrote the findings, so that another checks them (default: detected)',
  );
  command
    .description('have a second model check findings against the repository')
    .argument('<file>', 'the findings, in any common format; - is standard input')
    .addOption(host.choices(['claude', 'codex', 'copilot', 'antigravity']))
    .option('--repo <dir>', 'the repository (default: the current one)')
    .option('--log-dir <dir>', 'also save the JSON there, as goat-review-refuter.<random>.json');
  return addOutputFlags(addCostFlags(addModelFlags(command))).addHelpText('after', HELP);
}

export const verifyCommand: CommandDefinition = {
  name: 'verify',
  define,
  load: async () => (await import('./run-verify.js')).runVerifyCommand,
};
