export { isSecretPath } from '@refute/core';

/** Whether a file is a private key, whatever it is called. Source that mentions one is not. */
export function isPrivateKey(text: string): boolean {
  return /^(-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File-)/.test(text.trimStart());
}
