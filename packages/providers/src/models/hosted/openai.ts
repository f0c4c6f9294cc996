import { hostedProvider } from './hosted-provider.js';

export const openai = /* @__PURE__ */ hostedProvider({
  prefix: 'openai',
  label: 'OpenAI',
  defaultModel: 'gpt-6.1-terra',
  keyVariable: 'OPENAI_API_KEY',
  keyShape: /^sk-(proj|svcacct)-/,
  urlVariable: 'OPENAI_BASE_URL',
  defaultUrl: 'https://api.openai.com/v1',
  batchable: true,
  cachesOnceBegun: true,
  dialect: ({ chatCompletions }) =>
    chatCompletions({
      capName: 'max_completion_tokens',
      keysCache: true,
      // The automatic breakpoint falls after the lens, where no other call can reuse it.
      cacheMark: { prompt_cache_breakpoint: { mode: 'explicit' } },
      cacheFields: { prompt_cache_options: { mode: 'explicit' } },
    }),
});
