import type { CommandDefinition } from './definition.js';

export const initCommand: CommandDefinition = {
  name: 'init',
  define: (command) =>
    command
      .description('set a repository up for a team: .refute/config.yml, and hooks if you ask')
      .option('--hook', 'also a pre-push hook that reviews what you push')
      .option('--workflow', 'also a GitHub workflow that reviews pull requests')
      .option('--stop-hook', 'also a Stop hook that hands Claude Code the findings in its work')
      .addHelpText('after', '\nOn a terminal, with no flag, it asks. It overwrites nothing.'),
  load: async () => (await import('./run-init.js')).runInitCommand,
};
