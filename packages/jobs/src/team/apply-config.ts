import type { Environment } from '@refute/providers';
import { type CommandName, describeSetting, type Settings, settingsOf } from '../settings/index.js';
import type { Config, ConfigEntry } from './read-config.js';

/** The entries that decide a setting of this command. What was given wins, then the environment, then the file. */
export function entriesInForce(
  command: CommandName,
  given: Settings,
  config: Config,
  env: Environment,
): Config {
  const offered = new Set(settingsOf('config', command).map(({ name }) => name));
  const own = config.filter((entry) => entry.command === command);
  const shared = config.filter((entry) => !entry.command && offered.has(entry.name));
  const givenNames = Object.entries(given).flatMap(([name, value]) => (value === undefined ? [] : name));

  const survives = ({ name }: ConfigEntry, stronger: string[]): boolean => {
    const { yieldsTo = [], variable, namesModel } = describeSetting(name);
    // With a local model asked for, no role may take the code elsewhere.
    if ((variable && env[variable]?.trim()) || (namesModel && given.local)) return false;
    return ![name, ...yieldsTo].some((rival) => stronger.includes(rival));
  };
  const ownNames = own.map(({ name }) => name);
  return [
    ...shared.filter((entry) => survives(entry, [...givenNames, ...ownNames])),
    ...own.filter((entry) => survives(entry, givenNames)),
  ];
}

/** The given settings, with those that the config adds. */
export function applyConfig(
  command: CommandName,
  given: Settings,
  config: Config,
  env: Environment,
): Settings {
  const entries = entriesInForce(command, given, config, env);
  return { ...given, ...Object.fromEntries(entries.map(({ name, value }) => [name, value])) };
}
