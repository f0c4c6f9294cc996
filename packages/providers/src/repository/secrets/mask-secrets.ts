import type { DiffFile, Hunk } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import { redactKeys } from '../../system/redact-keys.js';
import { findSecrets } from './find-secrets.js';
import { MASK, maskRanges } from './mask.js';
import { findKnownTokens } from './secretlint-rules.js';

/** The variables that hold the keys which refute itself is given. */
const OWN_KEY = /API[_-]KEY$|(?:GITHUB|GH|HF|AUTH)[_-]TOKEN$/;

/** The text with a mask in the place of each secret, and of each key in `env`. Lines keep their numbers. */
export async function maskSecrets(text: string, env: Environment = process.env): Promise<string> {
  const keys = Object.keys(env).flatMap((name) =>
    OWN_KEY.test(name) ? (env[name]?.trim().split('\n') ?? []) : [],
  );
  const rest = redactKeys(text, keys, MASK);
  return maskRanges(rest, findSecrets(rest).concat(await findKnownTokens(rest)));
}

/** A changed file whose lines read as they do in a look-up. */
export async function maskFile(file: DiffFile, env?: Environment): Promise<DiffFile> {
  if (file.hunks.length === 0) return file;
  const code = file.hunks.map(({ body }) => body.replace(/(?<=^|\n)./g, '')).join('\n');
  const masked = await maskSecrets(code, env);
  const lines = masked === code ? undefined : masked.split('\n').values();
  const hunks = file.hunks.map(({ heading, ...hunk }): Hunk => {
    const body = lines
      ? hunk.body.replace(/[^\n]+/g, (row) => row[0] + (lines.next().value ?? ''))
      : hunk.body;
    return { ...hunk, ...(heading && !mayHoldSecret(heading) && { heading }), body };
  });
  return { ...file, hunks };
}

/** Git cuts a heading short, and no rule knows the first half of a secret. */
const mayHoldSecret = (heading: string): boolean =>
  /(?=[\w+/-]*\d)[\w+/-]{16}|:\/\//.test(heading) || findSecrets(heading).length > 0;
