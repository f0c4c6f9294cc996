const BACKUP = /(?:\.(?:bak|backup|old|orig)|~)?/.source;

/** Each is matched against a whole name, or against a folder and a name. */
const SECRET_FOLDERS = /\.(?:git|ssh|aws|gnupg|kube)/;
const SECRET_NAMES = [
  /\.env(?:rc|[._-][^/]*)?|[^/]+\.env|\.dev\.vars[^/]*|\.flaskenv/,
  /[^/]*\.(?:pem|key|p8|p12|pfx|pkcs12|ppk|jks|keystore|keytab|kdbx|gpg|ovpn|tfstate|tfvars|tfvars\.json|kubeconfig)/,
  // id_rsa, id_ed25519_work and id_rsa.bak, but not id_rsa_parser.go.
  /id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*(?:\.pub|\.txt)?/,
  /[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|dockerconfigjson|secrets)/,
  /\.(?:my\.cnf|s3cfg|boto|terraformrc|vault[-_](?:token|pass(?:word)?)(?:\.txt)?)/,
  /(?:client_secret[^/]*|gha-creds-[^/]*|service[-_]?account[^/]*|[^/]*-firebase-adminsdk-[^/]*)\.json/,
  /\.?(?:secrets|(?:application_default_)?credentials)\.(?:json|ya?ml|toml|ini|properties|csv|tfrc\.json)/,
  /kubeconfig(?:\.ya?ml)?|(?:key|keystore)\.properties|local\.settings\.json/,
  /\.docker\/config\.json|\.(?:gem|cargo)\/credentials|\.m2\/settings\.xml|gh\/hosts\.yml/,
];

const IN_SECRET_FOLDER = new RegExp(`(?:^|/)${SECRET_FOLDERS.source}(?:/|$)`, 'i');
const SECRET_NAME = new RegExp(
  `(?:^|/)(?:${SECRET_NAMES.map(({ source }) => source).join('|')})${BACKUP}(?:/|$)`,
  'i',
);
/** A template, a type declaration or a workflow is there to be read, whatever else its name says. */
const MEANT_TO_BE_READ =
  /[._-](?:example|sample|template|tmpl|tpl|dist|d\.ts)$|(?:^|[/._-])(?:example|sample|template)\.(?:env|tfvars)$|^\.github\/workflows\/[^/]+\.ya?ml$/i;

/** Whether a path is, or lies in, one that usually holds credentials: at any depth and in any letter case. */
export function isSecretPath(written: string): boolean {
  const path = written.trimEnd().replaceAll('\\', '/');
  return IN_SECRET_FOLDER.test(path) || (SECRET_NAME.test(path) && !MEANT_TO_BE_READ.test(path));
}
