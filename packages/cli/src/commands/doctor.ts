import type { CommandDefinition } from './definition.js';

export const doctorCommand: CommandDefinition = {
  name: 'doctor',
  define: (command) =>
    command
      .description('say which models are ready, how to mend the rest, and what each setting is')
      .option('--json', 'print JSON')
      .addHelpText('after', '\nIt asks no model, and never logs in. It exits 2 when no model would be used.'),
  load: async () => (await import('./run-doctor.js')).runDoctorCommand,
};
