// This entry point loads for --help, so it imports nothing outside its folder.
import type { CommandName, Frontend, Setting } from './setting.js';
import { SETTINGS } from './table.js';
import type { ValueType } from './value-types.js';

export { COMMANDS, type CommandName, type Frontend, type Setting } from './setting.js';
export { oneOf, onOff, type ValueType, wholeNumber } from './value-types.js';
export { SETTINGS };

export type SettingName = keyof typeof SETTINGS;

type ValueOf<Type extends ValueType> = Type['form'] extends 'list' | 'repeated'
  ? Array<ReturnType<Type['parse']>>
  : ReturnType<Type['parse']>;

/** What a job takes. Paths are relative to the context's `cwd`. */
export type Settings = {
  [Name in Exclude<SettingName, 'repo'>]?: ValueOf<(typeof SETTINGS)[Name]['type']>;
} & {
  /** False sends nothing but the input. */
  repo?: string | false;
};

export interface NamedSetting extends Setting {
  /** As in `Settings`: `maxParts`. */
  name: SettingName;
  /** As users write it: `max-parts`. */
  key: string;
}

/** A row of the table, worded for `command` if one is given. */
export function describeSetting(name: SettingName, command?: CommandName): NamedSetting {
  const setting: Setting = SETTINGS[name];
  const key = name.replace(/[A-Z]/g, '-$&').toLowerCase();
  return { ...setting, ...(command && setting.per?.[command]), name, key };
}

/** The rows that a frontend offers: for one command, or for any. */
export function settingsOf(frontend: Frontend, command?: CommandName): NamedSetting[] {
  return (Object.keys(SETTINGS) as SettingName[])
    .map((name) => describeSetting(name, command))
    .filter(({ frontends }) => frontends.includes(frontend))
    .filter(({ commands }) => !command || commands.includes(command));
}
