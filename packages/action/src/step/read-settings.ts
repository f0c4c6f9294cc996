import { getInput } from '@actions/core';
import { RefuteError } from '@refute/core';
import { type Settings, settingsOf, type ValueType, wholeNumber } from '@refute/jobs';

/** Five days. */
const LONGEST_JOB_SECONDS = 432_000;

/** Any whole number is a timeout here, since none outlasts the job. */
const JOB_SECONDS: ValueType<number> = {
  ...wholeNumber,
  parse: (text) => Math.min(wholeNumber.parse(text), LONGEST_JOB_SECONDS),
};

/** The runner passes the defaults in action.yml as if the workflow gave them, and they must not beat a config. */
export const PASSED_DEFAULTS: Record<string, string> = { 'max-diff-bytes': '200000', budget: '400000' };

/** One item a line, or separated by commas. The commas of a glob's `{a,b}` separate nothing. */
export function splitList(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim().replace(/^- /, ''))
    .filter((line) => !line.startsWith('#'))
    .flatMap((line) => line.split(/,(?![^{]*\})/))
    .map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .filter(Boolean);
}

/** `name` opens the message for a wrong value. */
export function parseValue<T>(name: string, text: string, type: ValueType<T>): T {
  try {
    return type.parse(text);
  } catch (error) {
    throw new RefuteError('input', `${name} is "${text}". ${(error as Error).message}`);
  }
}

/** The settings that the workflow gives. An empty input, as an unset variable makes, gives none. */
export function readSettings(): Settings {
  const entries = settingsOf('action').flatMap(({ name, key, type }) => {
    if (getInput(key) === PASSED_DEFAULTS[key]) return [];
    const isList = type.form === 'list' || type.form === 'repeated';
    const texts = isList ? splitList(getInput(key)) : [getInput(key)].filter(Boolean);
    const values = texts.map((text) =>
      parseValue(`The input ${key}`, text, name === 'timeout' ? JOB_SECONDS : type),
    );
    return values.length === 0 ? [] : [[name, isList ? values : values[0]]];
  });
  return Object.fromEntries(entries);
}
