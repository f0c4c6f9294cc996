import type { Command, OptionValues } from 'commander';
import type { ExitCode } from '../exit-codes.js';

/** A command's flags and help, apart from its work, which loads only when it runs. */
export interface CommandDefinition {
  name: string;
  define(command: Command): Command;
  load(): Promise<(args: string[], flags: OptionValues) => Promise<ExitCode>>;
}
