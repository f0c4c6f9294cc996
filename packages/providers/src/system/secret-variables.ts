import type { Environment } from './environment.js';

/** Anywhere in a name, as in `PGPASSWORD` and `npm_config__authToken`. */
const SECRET_PART =
  /PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN(?!IZ)|CREDENTIAL|(API|ACCESS|PRIVATE|AUTH)KEY|SSHPASS/i;
/** Only as a word of the name: `DB_PASS` and `apiKey`, but not `BYPASS` or `KEYBOARD`. */
const SECRET_WORD = /^(KEYS?|PASS|PWD|PW|AUTH|AUTHORIZATION|BEARER|CREDS|JWT|PAT|COOKIES?|HEADERS|WEBHOOK)$/i;
const NOT_SECRET = new Set(['PWD', 'SSH_AUTH_SOCK']);

/** `postgres://user:PASSWORD@host`, where the password may hold an `@`. */
const PASSWORD_IN_URL = /(:\/\/[^\s:/@]*):([^\s/]+)@/g;
/** `https://TOKEN@host` */
const TOKEN_IN_URL = /(https?:\/\/)([^\s:/@]{16,})@/gi;
/** `Server=db;Password=PASSWORD` and `?api_key=KEY` */
const SECRET_FIELD = /((?:password|passwd|pwd|secret|token|(?:api|account|access)[_-]?key)=)([^\s;&]+)/gi;

export function isSecretName(name: string): boolean {
  const words = name.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/);
  return !NOT_SECRET.has(name) && (SECRET_PART.test(name) || words.some((word) => SECRET_WORD.test(word)));
}

const withoutPasswords = (value: string): string =>
  value.replace(PASSWORD_IN_URL, '$1@').replace(TOKEN_IN_URL, '$1').replace(SECRET_FIELD, '$1');

/** An environment less the variables named like a secret, and less the passwords inside addresses. */
export function withoutSecrets(env: Environment): Environment {
  const kept = Object.entries(env).filter(([name]) => !isSecretName(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, value && withoutPasswords(value)]));
}
