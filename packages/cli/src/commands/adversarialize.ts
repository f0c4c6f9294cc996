import type { Command } from 'commander';
import { addCostFlags, addModelFlags, addOutputFlags, repeatable } from '../flags.js';
import type { CommandDefinition } from './definition.js';

const HELP = `
Examples:
  refute adversarialize "Make parseDate reject 30 February" --check "npm test" --setup "npm ci"
  refute adversarialize "/migrate src/db.ts" --worker claude --adversary codex -m claude --apply

A worker does the task in a scratch copy of your files, an adversary attacks the
result, a judge rules on its findings, and a reconciler fixes the accepted ones.
The result is a patch. Only --apply changes your files.

Exit codes: 0 done; 1 --check still fails; 2 it could not run or finish; 130 interrupted.`;

function define(command: Command): Command {
  command
    .description('do a task, attack the result, and mend it')
    .argument('[task...]', 'what to do; /name runs a skill; - is standard input')
    .option('--repo <dir>', 'the repository (default: the current one)')
    .option('--context <file>', 'background for the worker; may be repeated', repeatable)
    .option('--setup <command>', 'prepares the scratch copy, which has no ignored files')
    .option('--check <command>', 'tests the work, after the worker and after the reconciler')
    .option('--patch <file>', "save the patch here (default: in refute's cache folder)")
    .option('--apply', 'change your files, if the run finishes and --check passes')
    .option('--allow-commands', "run the ! commands of a task's skill");
  addModelFlags(command)
    .option('--worker <model>', 'the model that does the task')
    .option('--adversary <model>', 'the model that attacks the result')
    .option('--judge <model>', 'the model that rules')
    .option('--reconciler <model>', 'the model that fixes accepted findings');
  return addOutputFlags(addCostFlags(command)).addHelpText('after', HELP);
}

export const adversarializeCommand: CommandDefinition = {
  name: 'adversarialize',
  define,
  load: async () => (await import('./run-adversarialize.js')).runAdversarializeCommand,
};
