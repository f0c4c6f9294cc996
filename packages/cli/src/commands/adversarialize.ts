import type { Command } from 'commander';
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
  return command
    .description('do a task, attack the result, and mend it')
    .argument('[task...]', 'what to do; /name runs a skill; - is standard input')
    .addHelpText('after', HELP);
}

export const adversarializeCommand: CommandDefinition = {
  name: 'adversarialize',
  settings: 'adversarialize',
  define,
  load: async () => (await import('./run-adversarialize.js')).runAdversarializeCommand,
};
