export { agentWriter } from './agents/agent-providers.js';
export { chooseRuntime, detectHost, HOSTS, type Host } from './agents/choose-runtime.js';
export { type GitWorkspace, openWorkspace } from './git/git-workspace.js';
export { isSecretPath } from './git/secret-path.js';
export { OpenRouterClient, type OpenRouterOptions } from './http/openrouter-client.js';
export { checkProviders } from './models/check-providers.js';
export { type ConnectOptions, connectModels, type Models } from './models/connect-models.js';
export type * from './models/provider.js';
export { resolveModels } from './models/resolve-models.js';
