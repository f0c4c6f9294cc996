// Core with a client of your own, here for the OpenAI-compatible server in REFUTE_BASE_URL.
//   node examples/core-alone.js "Every prime is odd."
import { claimTarget, runPanel } from '@refute/core';

const { REFUTE_BASE_URL, REFUTE_API_KEY, REFUTE_MODEL } = process.env;
const url = `${REFUTE_BASE_URL}/chat/completions`;
const headers = { 'content-type': 'application/json', authorization: `Bearer ${REFUTE_API_KEY ?? 'none'}` };

/** @type {import('@refute/core').LLMClient} */
const client = {
  async complete({ model, messages, signal }) {
    const response = await fetch(url, {
      method: 'POST',
      headers,
      signal,
      body: JSON.stringify({ model, messages }),
    });
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    return { text: JSON.parse(await response.text()).choices[0].message.content };
  },
};

const result = await runPanel(client, claimTarget(process.argv[2] ?? 'Every prime is odd.'), {
  model: REFUTE_MODEL,
  examine: true,
});
console.log(result.outcome, JSON.stringify(result.killShot ?? result.reason));
