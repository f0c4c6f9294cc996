import type { Command } from 'commander';
import { addCostFlags, addModelFlags, addOutputFlags, commaList, repeatable, wholeNumber } from '../flags.js';
import type { CommandDefinition } from './definition.js';

const HELP = `
Examples:
  refute --local "Every prime number is odd."
  git diff | refute --pr -
  refute --base main --models openai:gpt-6-luna,anthropic:claude-haiku-5-5
  eslint -f json . | refute verify -

Exit codes: 0 all survived, or nothing to review; 1 something was refuted;
2 no verdict (bad input, bad key, network, no quorum); 130 interrupted.

--findings puts each finding before the panel as a claim, so exit 1 means that a
finding is false. In verify and spar, exit 1 means that a finding stands.`;

function define(command: Command): Command {
  command
    .description('Independent skeptics try to break a claim, a diff or review findings.')
    .usage(
      '[options] "claim" | - | --pr FILE | --base REF | --findings FILE\n       refute <command> [options]',
    )
    .argument('[claim...]', 'the statement to test, in quotes, or - to read it from standard input')
    .optionsGroup('Input:')
    .option('--pr <file>', 'review a diff; - is standard input')
    .option('--base <ref>', 'review the working tree against its merge base with this ref')
    .option('--findings <file>', 'test each finding as a claim; - is standard input')
    .option('--ignore <glob>', 'leave these files of a diff out (repeatable)', repeatable)
    .option('--max-diff-bytes <n>', 'the size of one part of a diff (default 200000)', wholeNumber)
    .option('--max-parts <n>', 'parts to review; the rest is named as omitted (default 5)', wholeNumber)
    .option('--repo <dir>', 'the repository in which the examiner looks things up')
    .option('--no-repo', 'send nothing but the input')
    .optionsGroup('Panel:')
    .option('-n, --refuters <n>', 'take the first n lenses (default 5)', wholeNumber)
    .option(
      '--lenses <a,b>',
      'of correctness, evidence, edgecases, security, consistency, feasibility',
      commaList,
    )
    .option('--lens-file <file.md>', 'add a lens of your own (repeatable)', repeatable)
    .option('--threshold <n>', 'standing objections that refute (default: a majority)', wholeNumber)
    .option('--no-examine', 'let objections stand without cross-examination')
    .option('--examiner <model>', 'the model that cross-examines')
    .option('--calibration <file>', 'decide by weights from refute-eval calibrate');
  addModelFlags(command).option('--models <a,b>', 'several models, dealt to the lenses in turn', commaList);
  return addOutputFlags(addCostFlags(command)).addHelpText('after', HELP);
}

export const panelCommand: CommandDefinition = {
  name: 'refute',
  define,
  load: async () => (await import('./run-panel.js')).runPanelCommand,
};
