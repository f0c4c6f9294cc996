import { createHmac, scryptSync, timingSafeEqual } from 'node:crypto';
import { brotliCompressSync, brotliDecompressSync } from 'node:zlib';

const SEALED = /^([\w+/=]+)\.([\da-f]{64})$/;

/** Signs text that is kept where others can edit it. It hides nothing. */
export interface Seal {
  /** Compressed and signed, in characters that cannot end an HTML comment. */
  close(text: string): string;
  /** Undefined unless it was closed with the same secret and scope, and has not changed since. */
  open(sealed: string): string | undefined;
}

/** `scope` names the one place where the text is good, so that a copy does not open anywhere else. */
export function createSeal(secret: string, scope: (string | number)[]): Seal {
  // A signature is public, and would let anyone test guesses at a weak secret. scrypt makes each guess slow.
  const key = scryptSync(secret, JSON.stringify(['refute memory', ...scope]), 32);
  const sign = (payload: string): Buffer => createHmac('sha256', key).update(payload).digest();
  return {
    close(text) {
      const payload = brotliCompressSync(text).toString('base64');
      return `${payload}.${sign(payload).toString('hex')}`;
    },
    open(sealed) {
      const [, payload, signature] = SEALED.exec(sealed) ?? [];
      if (!payload || !signature) return undefined;
      if (!timingSafeEqual(sign(payload), Buffer.from(signature, 'hex'))) return undefined;
      return brotliDecompressSync(Buffer.from(payload, 'base64')).toString();
    },
  };
}
