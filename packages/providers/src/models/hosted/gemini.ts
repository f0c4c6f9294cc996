import { hostedProvider } from './hosted-provider.js';

export const gemini = /* @__PURE__ */ hostedProvider({
  prefix: 'gemini',
  label: 'Gemini',
  defaultModel: 'gemini-3.8-flash',
  keyVariable: 'GEMINI_API_KEY',
  keyShape: /^(AIza|AQ\.)/,
  urlVariable: 'GEMINI_BASE_URL',
  defaultUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
  dialect: ({ chatCompletions }) => chatCompletions(),
});
