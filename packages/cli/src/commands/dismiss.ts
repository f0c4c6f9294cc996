import type { CommandDefinition } from './definition.js';

export const dismissCommand: CommandDefinition = {
  name: 'dismiss',
  define: (command) =>
    command
      .description('record that the team lives with a finding, so that it blocks nothing')
      .argument('<id>', 'of a finding in the last review')
      .requiredOption('--reason <text>', 'why; your reviewers will read it')
      .option('--report <report.json>', 'take the finding from this saved review')
      .addHelpText(
        'after',
        '\nIt adds a line to .refute/dismissed.yml. Commit that file to share the decision.',
      ),
  load: async () => (await import('./run-dismiss.js')).runDismissCommand,
};
