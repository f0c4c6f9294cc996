export { type GitWorkspace, openWorkspace } from './git/git-workspace.js';
export { isSecretPath } from './git/secret-path.js';
export type * from './models/provider.js';
