import type { Command } from 'commander';
import type { CommandDefinition } from './definition.js';

const HELP = `
Examples:
  refute review
  refute --local "Every prime number is odd."
  git diff | refute --pr -
  refute --base main --models openai:gpt-6-luna,anthropic:claude-haiku-5-5
  eslint -f json . | refute verify -

Exit codes: 0 all survived, or nothing to review; 1 something was refuted;
2 no verdict (bad input, bad key, network, no quorum); 130 interrupted.

--findings puts each finding before the panel as a claim, so exit 1 means that a
finding is false. In verify and spar, exit 1 means that a finding stands.`;

function define(command: Command): Command {
  return command
    .description('Independent skeptics try to break a code change, a claim or review findings.')
    .usage(
      '[options] "claim" | - | --pr FILE | --base REF | --findings FILE\n       refute <command> [options]',
    )
    .argument('[claim...]', 'the statement to test, in quotes, or - to read it from standard input')
    .addHelpText('after', HELP);
}

export const panelCommand: CommandDefinition = {
  name: 'refute',
  settings: 'panel',
  define,
  load: async () => (await import('./run-panel.js')).runPanelCommand,
};
