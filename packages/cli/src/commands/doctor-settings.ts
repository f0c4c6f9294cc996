import {
  COMMANDS,
  CONFIG_FILE,
  type Config,
  describeSetting,
  entriesInForce,
  type NamedSetting,
  settingsOf,
} from '@refute/jobs';
import type { Environment } from '@refute/providers';

export interface SettingInForce {
  setting: string;
  value: unknown;
  /** `default`, a variable's name, or the config's file and line. */
  source: string;
  /** Those for which it holds. */
  commands: string[];
}

function withoutConfig(
  { name, variable, default: fallback }: NamedSetting,
  env: Environment,
): Pick<SettingInForce, 'value' | 'source'> {
  const value = name === 'model' && variable && env[variable]?.trim();
  return value ? { value, source: variable } : { value: fallback ?? null, source: 'default' };
}

/** Each setting that a config can hold, once for each value that it has in some command. */
export function settingsInForce(config: Config, env: Environment): SettingInForce[] {
  const entries = new Map(COMMANDS.map((command) => [command, entriesInForce(command, {}, config, env)]));
  return settingsOf('config').flatMap(({ name, key, commands }) => {
    const rows = new Map<string, SettingInForce>();
    for (const command of commands) {
      const setting = describeSetting(name, command);
      if (!setting.frontends.includes('config')) continue;
      const entry = entries.get(command)?.find((each) => each.name === name);
      const found = entry
        ? { value: entry.value ?? null, source: `${CONFIG_FILE}:${entry.line}` }
        : withoutConfig(setting, env);
      const row = rows.get(JSON.stringify(found)) ?? { setting: key, ...found, commands: [] };
      rows.set(JSON.stringify(found), { ...row, commands: [...row.commands, command] });
    }
    return [...rows.values()];
  });
}
