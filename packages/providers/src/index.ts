export { agentWriter } from './agents/agent-providers.js';
export { chooseRuntime, detectHost, HOSTS, type Host } from './agents/choose-runtime.js';
export { type GitWorkspace, openWorkspace } from './git/git-workspace.js';
export { isSecretPath } from './git/secret-path.js';
export type * from './models/provider.js';
