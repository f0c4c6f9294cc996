import type { CommandDefinition } from './definition.js';

export const showCommand: CommandDefinition = {
  name: 'show',
  settings: 'show',
  define: (command) =>
    command
      .description('browse a saved report, or print it in another format')
      .argument('[report.json]', 'as written by --json; - is standard input (default: the last review)'),
  load: async () => (await import('./run-show.js')).runShowCommand,
};
