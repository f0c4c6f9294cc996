import { textOf } from '../../../json.js';
import { dig, type JsonFormat, listOf, locationOf } from '../format.js';

/** `eslint -f json` and `-f json-with-metadata`. */
export const eslint: JsonFormat = {
  name: 'eslint',
  read: (document) =>
    listOf(
      dig(document, 'results') ?? [document].flat(),
      (file) => file.filePath && Array.isArray(file.messages),
    )?.flatMap((file) =>
      (file.messages as unknown[]).map((message) => ({
        title: textOf(dig(message, 'message') ?? dig(message, 'ruleId')) || 'ESLint gave no message.',
        location: locationOf(file.filePath, dig(message, 'line')),
        severity: dig(message, 'severity') === 1 ? 'warning' : 'error',
        rule: textOf(dig(message, 'ruleId')),
        original: message,
      })),
    ),
};
