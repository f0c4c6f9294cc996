import { execFileSync } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import { runInThisContext } from 'node:vm';
import { cleanEnv } from '#testing/scratch.js';
import { proveClaims } from './prove-claims.js';

/** For claims of the form "`expression` evaluates to `value`". */
const evaluates = ({ code: [expression, value] }) =>
  isDeepStrictEqual(runInThisContext(expression), runInThisContext(value));

const LATE_REJECTION = `
  process.on('unhandledRejection', () => console.log('unhandled'));
  const failAfter = (ms) => new Promise((_, reject) => setTimeout(reject, ms, new Error('failed')));
  try { await Promise.all([failAfter(1), failAfter(20)]); } catch { console.log('caught'); }
`;

proveClaims('programming', {
  'parse-int-map': evaluates,
  'default-sort': evaluates,
  'global-regex': evaluates,
  'finally-assignment': evaluates,
  'key-order': evaluates,
  'json-undefined': evaluates,
  'float-sum': evaluates,
  'replace-dollar': evaluates,
  'class-field-order': evaluates,
  'sparse-map': evaluates,
  'loop-closure': evaluates,
  'month-overflow': ({ point }) => {
    const date = new Date('2023-01-31T00:00Z');
    date.setUTCMonth(1);
    return date.getTime() === Date.parse(`${point} 2023 UTC`);
  },
  'promise-all-late-rejection': ({ pick }) => {
    const output = execFileSync(process.execPath, ['--input-type=module', '-e', LATE_REJECTION], {
      encoding: 'utf8',
      env: cleanEnv(),
    });
    return pick({ discarded: output === 'caught\n', raises: output.includes('unhandled') });
  },
  'return-without-await': async ({ code, pick }) => {
    const error = new Error('early');
    const promise = runInThisContext(`(f) => ${code[0]}`)(async () => {
      throw error;
    });
    const [result] = await Promise.allSettled([promise]);
    return pick({ rejects: result.reason === error, resolves: result.value === 'fallback' });
  },
});
