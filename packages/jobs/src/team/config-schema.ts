import { COMMANDS, type CommandName, type NamedSetting, settingsOf } from '../settings/index.js';

function propertiesOf({ key, type, help, default: fallback }: NamedSetting): Array<[string, object]> {
  const { form, schema } = type;
  if (fallback === true) {
    return [
      [key, { description: `If false, ${help}`, ...schema }],
      [`no-${key}`, { description: help, ...schema }],
    ];
  }
  const description = fallback === undefined ? help : `${help} (default: ${fallback})`;
  const takesMany = form === 'list' || form === 'repeated';
  return [
    [key, { description, ...(takesMany ? { anyOf: [schema, { type: 'array', items: schema }] } : schema) }],
  ];
}

function section(command?: CommandName, inner: Array<[string, object]> = []): object {
  const properties = Object.fromEntries([...settingsOf('config', command).flatMap(propertiesOf), ...inner]);
  return { type: ['object', 'null'], additionalProperties: false, properties };
}

/** The JSON Schema of `.refute/config.yml`, for editors. */
export function configSchema(): object {
  const sections = COMMANDS.map((command): [string, object] => [command, section(command)]);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: "refute's settings",
    ...section(undefined, sections),
  };
}
