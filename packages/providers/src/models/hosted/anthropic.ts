import { variable } from '../common/variable.js';
import { hostedProvider } from './hosted-provider.js';

export const anthropic = /* @__PURE__ */ hostedProvider({
  prefix: 'anthropic',
  label: 'Anthropic',
  defaultModel: 'claude-sonnet-5-6',
  keyVariable: 'ANTHROPIC_API_KEY',
  keyShape: /^sk-ant-/,
  urlVariable: 'ANTHROPIC_BASE_URL',
  defaultUrl: 'https://api.anthropic.com',
  cachesOnceBegun: true,
  headers(key, env) {
    const workspace = variable(env, 'ANTHROPIC_WORKSPACE_ID');
    return {
      'x-api-key': key,
      'anthropic-version': '2023-06-01',
      ...(workspace && { 'anthropic-workspace-id': workspace }),
    };
  },
  // People write this address both with and without its /v1.
  dialect: ({ anthropicMessages }, { pathname }) =>
    pathname.endsWith('/v1') ? { ...anthropicMessages, path: '/messages' } : anthropicMessages,
});
