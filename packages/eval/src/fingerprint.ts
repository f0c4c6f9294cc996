import { createHash } from 'node:crypto';

/** The SHA-256 of a JSON value, in hex. */
export function fingerprint(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
