import { RefuteError } from '@refute/core';
import { splitName } from '@refute/providers';
import type { YAMLMap } from 'yaml';
import {
  COMMANDS,
  type CommandName,
  type NamedSetting,
  type SettingName,
  settingsOf,
} from '../settings/index.js';
import { nearestName } from './nearest-name.js';
import { TEAM_FOLDER, type TeamFiles } from './team-files.js';
import { parseYamlFile, type YamlFile } from './yaml-file.js';

export const CONFIG_FILE = `${TEAM_FOLDER}/config.yml`;

export interface ConfigEntry {
  name: SettingName;
  value: unknown;
  line: number;
  /** Set for an entry under a command's name. */
  command?: CommandName;
}

export type Config = ConfigEntry[];

/** `no-examine: true` is the flag's own spelling of `examine: false`. */
const negatedKey = ({ key, default: fallback }: NamedSetting): string | undefined =>
  fallback === true ? `no-${key}` : undefined;

function findSetting(file: YamlFile, keyNode: unknown, command?: CommandName): NamedSetting {
  const key = String(keyNode);
  const isNamed = (setting: NamedSetting): boolean => setting.key === key || key === `no-${setting.key}`;
  const allowed = settingsOf('config', command);
  const found = allowed.find((setting) => setting.key === key || negatedKey(setting) === key);
  if (found) return found;
  if (settingsOf('config').some((setting) => setting.key === key))
    throw file.fault(keyNode, `${command} has no setting "${key}".`);
  if (settingsOf('cli').some(isNamed) && !allowed.some(isNamed))
    throw file.fault(
      keyNode,
      `"${key}" cannot come from a repository, which is not trusted. Give it as a flag.`,
    );
  if (/(?:url|key|host|endpoint)$/i.test(key))
    throw file.fault(
      keyNode,
      `A repository is not trusted with "${key}". Each person sets keys and addresses in the environment, such as REFUTE_BASE_URL.`,
    );
  const known = [...allowed.map((setting) => setting.key), ...(command ? [] : COMMANDS)];
  throw file.fault(keyNode, `"${key}" is no setting. Did you mean "${nearestName(key, known)}"?`);
}

function readItem(
  file: YamlFile,
  node: unknown,
  { key, type, namesModel }: NamedSetting,
  text: string,
): unknown {
  if (!text)
    throw file.fault(node, `${key} is empty. Give a value, or drop the line. A glob goes in quotes.`);
  if (namesModel && splitName(text).provider.runsProgram)
    throw file.fault(
      node,
      `A repository is not trusted to name "${text}", which downloads or runs a program. Give it as a flag.`,
    );
  try {
    return type.parse(text);
  } catch (error) {
    throw file.fault(node, `${key} is "${text}". ${(error as Error).message}`);
  }
}

function readValue(file: YamlFile, keyNode: unknown, written: unknown, setting: NamedSetting): unknown {
  const { isScalar, isSeq } = file.yaml;
  const { form } = setting.type;
  const takesMany = form === 'list' || form === 'repeated';
  const node = file.resolve(written);
  const items = (takesMany && isSeq(node) ? node.items.map(file.resolve) : [node]).flatMap((item) => {
    if (!isScalar(item))
      throw file.fault(keyNode, `${setting.key} takes ${takesMany ? 'a list of words' : 'one value'}.`);
    const texts = form === 'list' ? String(item.value).split(',') : [String(item.value)];
    return texts.map((text) => readItem(file, item, setting, text.trim()));
  });
  if (takesMany) return items.length > 0 ? items : undefined;
  return String(keyNode) === negatedKey(setting) ? !items[0] : items[0];
}

function readSection(file: YamlFile, written: unknown, command?: CommandName): Config {
  const { isMap, isScalar } = file.yaml;
  const section = file.resolve(written);
  if (section === null || (isScalar(section) && !section.value)) return [];
  if (!isMap(section)) throw file.fault(section, 'Write one setting a line, such as "refuters: 3".');
  return (section as YAMLMap).items.flatMap(({ key, value }): Config => {
    const inner = command ? undefined : COMMANDS.find((name) => name === String(key));
    if (inner) return readSection(file, value, inner);
    const setting = findSetting(file, key, command);
    const rival = setting.conflicts;
    if (rival && section.has(rival)) throw file.fault(key, `Give ${setting.key} or ${rival}, not both.`);
    return [
      { name: setting.name, value: readValue(file, key, value, setting), line: file.lineOf(key), command },
    ];
  });
}

/** A repository's settings, checked against the table. Empty where it has no config. */
export async function readConfig(files: TeamFiles): Promise<Config> {
  const text = await files.read(CONFIG_FILE);
  if (text === undefined) {
    if (!(await files.list(TEAM_FOLDER)).includes('config.yaml')) return [];
    throw new RefuteError('input', `${TEAM_FOLDER}/config.yaml is not read. Rename it to config.yml.`);
  }
  const file = await parseYamlFile(CONFIG_FILE, text);
  return readSection(file, file.document.contents);
}
