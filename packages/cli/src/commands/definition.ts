import type { CommandName } from '@refute/jobs/settings';
import type { ExitCode } from '@refute/providers/flags';
import type { Command, OptionValues } from 'commander';

/** A command's help, apart from its work, which loads only when it runs. */
export interface CommandDefinition {
  name: string;
  /** Whose rows of the settings table it takes as flags. */
  settings?: CommandName;
  define(command: Command): Command;
  /** `flags` holds only what was typed. */
  load(): Promise<(args: string[], flags: OptionValues) => Promise<ExitCode>>;
}
