// A review with core alone: a client of your own, for the OpenAI-compatible server in REFUTE_BASE_URL.
// The model can look up the files that you name, as they are after the change.
//   git diff | node examples/review-alone.js $(git ls-files src)
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { memoryWorkspace, renderReport, runReview } from '@refute/core';

const { REFUTE_BASE_URL, REFUTE_API_KEY = 'none', REFUTE_MODEL } = process.env;

/** @type {import('@refute/core').LLMClient} */
const client = {
  async complete({ model, messages, schema, signal }) {
    const response = await fetch(`${REFUTE_BASE_URL}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${REFUTE_API_KEY}` },
      body: JSON.stringify({
        model,
        messages,
        response_format: { type: 'json_schema', json_schema: schema },
      }),
      signal,
    });
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    return { text: JSON.parse(await response.text()).choices[0].message.content };
  },
};

const files = process.argv.slice(2).map((path) => [path, readFileSync(path, 'utf8')]);
const workspace = memoryWorkspace(Object.fromEntries(files));
const report = await runReview(client, await text(process.stdin), { model: REFUTE_MODEL, workspace });

process.stdout.write(renderReport(report, 'text'));
process.exitCode = { survived: 0, skipped: 0, refuted: 1, inconclusive: 2 }[report.outcome];
