import { type NamedSetting, type Settings, settingsOf } from '@refute/jobs/settings';

const NAMES = [
  'refuters',
  'lenses',
  'lensFile',
  'maxTurns',
  'maxDiffBytes',
  'maxParts',
  'ignore',
  'failOn',
  'proveTimeout',
  'mount',
  'sandbox',
];

/** The settings of `refute review` that a run on commits takes, and records. */
export const REVIEW_SETTINGS: NamedSetting[] = settingsOf('cli', 'review').filter(({ name }) =>
  NAMES.includes(name),
);

/** A `--no-` flag that was not given reads as true. */
const givenIn = (flags: Settings): NamedSetting[] =>
  REVIEW_SETTINGS.filter(({ name }) => flags[name] !== undefined && flags[name] !== true);

export const reviewSettings = (flags: Settings): Settings =>
  Object.fromEntries(givenIn(flags).map(({ name }) => [name, flags[name]]));

/** Those that were given, by their flags. */
export const recordSettings = (flags: Settings): Record<string, string> =>
  Object.fromEntries(givenIn(flags).map(({ name, key }) => [`--${key}`, String(flags[name])]));
