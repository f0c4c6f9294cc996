import { type NameSetting, nameAsFlag } from '@refute/core';
import { settingsOf } from '@refute/jobs';

/** Spells settings as a workflow writes them. `inputsByVariable` has the variables that an input stands for. */
export function nameAsInput(inputsByVariable: Record<string, string> = {}): NameSetting {
  return (setting, value) => {
    const input = inputsByVariable[setting] ?? settingsOf('action').find(({ name }) => name === setting)?.key;
    if (input) return value === undefined ? `the input ${input}` : `the input ${input}: ${value}`;
    const elsewhere = nameAsFlag(setting, value);
    return elsewhere === setting ? setting : `the command line's ${elsewhere}`;
  };
}
