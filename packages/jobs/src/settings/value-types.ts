/** How a setting's value is written. */
export interface ValueType<T = unknown> {
  /**
   * How several words make one value. A `list` is separated by commas; a `repeated` flag is given once for
   * each item, which may then hold a comma. A `switch` takes no word on a command line.
   */
  form: 'single' | 'switch' | 'list' | 'repeated';
  /** Reads one value, or one item of several. Throws an `Error` whose message says what to give instead. */
  parse(text: string): T;
  /** The JSON Schema of one value or item. */
  schema: Record<string, unknown>;
  choices?: readonly string[];
}

/** Node's timers overflow past 24 days. */
const MAX_SECONDS = 1_000_000;

function refuse(cure: string): never {
  throw new Error(cure);
}

export const text = {
  form: 'single',
  schema: { type: 'string' },
  parse: (value: string): string => value,
} as const satisfies ValueType;

export const list = { ...text, form: 'list' } as const satisfies ValueType;

export const repeated = { ...text, form: 'repeated' } as const satisfies ValueType;

export const onOff = {
  form: 'switch',
  schema: { type: 'boolean' },
  parse(value: string): boolean {
    if (/^(true|yes|on|1)$/i.test(value)) return true;
    return /^(false|no|off|0)$/i.test(value) ? false : refuse('Give true or false.');
  },
} as const satisfies ValueType;

export const wholeNumber = {
  form: 'single',
  schema: { type: 'integer', minimum: 1 },
  parse(value: string): number {
    const amount = /^\d+(?:[,_ ]\d{3})*$/.test(value) ? Number(value.replace(/\D/g, '')) : 0;
    return amount >= 1 && Number.isSafeInteger(amount)
      ? amount
      : refuse('Give a whole number of at least 1.');
  },
} as const satisfies ValueType;

export const seconds = {
  form: 'single',
  schema: { type: 'number', exclusiveMinimum: 0, maximum: MAX_SECONDS },
  parse(value: string): number {
    const amount = Number(value);
    return amount > 0 && amount <= MAX_SECONDS ? amount : refuse('Give a number of seconds above 0.');
  },
} as const satisfies ValueType;

export function oneOf<const Choice extends string>(
  ...choices: Choice[]
): ValueType<Choice> & { form: 'single' } {
  return {
    form: 'single',
    choices,
    schema: { enum: choices },
    parse: (value) =>
      choices.find((choice) => choice === value) ?? refuse(`Allowed choices are ${choices.join(', ')}.`),
  };
}
