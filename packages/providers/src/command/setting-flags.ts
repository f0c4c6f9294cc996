import { type Command, InvalidArgumentError, Option } from 'commander';

/** What a flag needs of a row in the settings table of `@refute/jobs`. */
export interface FlagSetting {
  key: string;
  type: {
    form: 'single' | 'switch' | 'list' | 'repeated';
    parse(text: string): unknown;
    choices?: readonly string[];
  };
  help: string;
  group: string;
  value?: string;
  short?: string;
  default?: string | number | boolean;
  off?: string;
  conflicts?: string;
}

export function commaList(value: string, earlier: string[] = []): string[] {
  const names = value.split(',').flatMap((name) => name.trim() || []);
  if (names.length === 0) throw new InvalidArgumentError('Give one or more names, separated by commas.');
  return [...earlier, ...names];
}

function readValue({ form, parse }: FlagSetting['type'], text: string, earlier: unknown[] = []): unknown {
  try {
    if (form === 'single') return parse(text);
    const items = form === 'list' ? commaList(text) : [text];
    return [...earlier, ...items.map(parse)];
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

function optionFor({ key, type, help, value, short, default: fallback }: FlagSetting): Option {
  const names = short ? `-${short}, --${key}` : `--${key}`;
  if (type.form === 'switch') return new Option(fallback === true ? `--no-${key}` : names, help);
  const notes = [
    type.choices?.join(', '),
    type.form === 'repeated' && 'repeatable',
    fallback !== undefined && `default: ${fallback}`,
  ].filter(Boolean);
  const description = notes.length > 0 ? `${help} (${notes.join('; ')})` : help;
  return new Option(`${names} <${value}>`, description).argParser((text, earlier) =>
    readValue(type, text, earlier as unknown[] | undefined),
  );
}

/** Gives a command a flag for each of these settings. */
export function addSettingFlags(command: Command, settings: readonly FlagSetting[]): Command {
  for (const setting of settings) {
    const { key, group, off, conflicts = [] } = setting;
    command.optionsGroup(`${group}:`).addOption(optionFor(setting).conflicts(conflicts));
    if (off) command.option(`--no-${key}`, off);
  }
  return command;
}
