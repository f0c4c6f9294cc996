import type { ValueType } from './value-types.js';

export const COMMANDS = ['review', 'panel', 'verify', 'spar', 'adversarialize', 'show'] as const;

export type CommandName = (typeof COMMANDS)[number];

/** Where a user can write a setting. `config` is a repository's `.refute/config.yml`. */
export type Frontend = 'cli' | 'action' | 'config';

/** What a setting says of itself. A command may word each part its own way. */
export interface SettingText {
  /** Names no flag, since the Action and the config's schema show it too. */
  help: string;
  /** What holds when it is not given. A switch whose default is true is a `--no-` flag, which `help` describes. */
  default?: string | number | boolean;
  /** The help of a `--no-` flag that sets it to false, for a setting that otherwise takes a value. */
  off?: string;
}

export interface Setting extends SettingText {
  type: ValueType;
  /** What the help calls its value, such as `file`. */
  value?: string;
  /** The letter of its short flag. */
  short?: string;
  /** Its heading in the help. */
  group: string;
  commands: readonly CommandName[];
  /**
   * A cloned repository is not trusted, so `config` is for no setting that names an address, a key, a download
   * or a file, or that runs anything.
   */
  frontends: readonly Frontend[];
  per?: Partial<Record<CommandName, Partial<SettingText & Pick<Setting, 'frontends'>>>>;
  /** Whether it names a model, which a config may do only for a hosted one. */
  namesModel?: boolean;
  /** A setting that cannot be given with this one. */
  conflicts?: string;
  /** Other settings that decide the same thing, so that a config's value gives way to them. */
  yieldsTo?: readonly string[];
  /** The environment variable that wins over a config's value. */
  variable?: string;
}
