import { objectsOf, textOf } from '../../../json.js';
import { inputError } from '../../input-text.js';
import { dig, type JsonFormat, listOf, locationOf } from '../format.js';

/** `semgrep --json`. */
export const semgrep: JsonFormat = {
  name: 'semgrep',
  read(document) {
    const results = dig(document, 'results');
    if (Array.isArray(results) && !results.length && dig(document, 'errors')) {
      if (objectsOf(dig(document, 'errors')).some((error) => error.level === 'error')) {
        throw inputError(
          'The scan has errors and no results. Mend what its "errors" list, and run it again.',
        );
      }
      return dig(document, 'paths') ? [] : undefined;
    }
    return listOf(results, (result) => result.check_id && result.start)?.map((result) => ({
      title: textOf(dig(result, 'extra', 'message')) || textOf(result.check_id),
      location: locationOf(result.path, dig(result, 'start', 'line')),
      // Without an account, Semgrep writes these words in place of the code.
      quote: textOf(dig(result, 'extra', 'lines')).replace(/^requires login$/, ''),
      severity: textOf(dig(result, 'extra', 'severity')),
      rule: textOf(result.check_id),
      original: result,
    }));
  },
};
