const SECRET_NAMES = [
  /^\.(git|ssh|aws|gnupg)$/,
  /^\.env|.\.env$/,
  /\.(pem|key|p8|p12|pfx|pkcs12|ppk|jks|keystore|keytab|kdbx|gpg|tfstate)(\.(bak|backup|old|orig)|~)?$/,
  // id_rsa, id_ed25519_work and id_rsa.bak, but not id_rsa_parser.go.
  /^id_(rsa|dsa|ecdsa|ed25519)[\w-]*(\.(pub|txt|bak|backup|old|orig)|~)?$/,
  /^[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg)$/,
  /^(\.?credentials|client_secret.*|gha-creds-.*|service[-_]?account.*)\.json$/,
];

/** Whether a path is or lies in `.git`, `.env*` or a key file, at any depth and in any letter case. */
export function isSecretPath(path: string): boolean {
  return path
    .toLowerCase()
    .split(/[\\/]/)
    .some((name) => SECRET_NAMES.some((pattern) => pattern.test(name)));
}

/** Whether a file is a private key, whatever it is called. Source that mentions one is not. */
export function isPrivateKey(text: string): boolean {
  return /^(-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File-)/.test(text.trimStart());
}
