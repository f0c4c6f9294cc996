import type { CommandDefinition } from './definition.js';

const HELP = `
It reviews this branch when a coding agent is about to stop, and hands it the findings that
would block: once a turn, and in three turns running at most.
"refute init --stop-hook" sets it up for Claude Code.
It reads the hook's JSON on standard input, takes its settings from .refute/config.yml, and always exits 0.`;

export const stopHookCommand: CommandDefinition = {
  name: 'stop-hook',
  define: (command) => command.description("a coding agent's Stop hook").addHelpText('after', HELP),
  load: async () => (await import('./run-stop-hook.js')).runStopHookCommand,
};
