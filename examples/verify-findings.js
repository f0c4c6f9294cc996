// Checks a finding against files held in memory, and logs what the examiner looks up.
//   node examples/verify-findings.js
import { describeLookup, memoryWorkspace, parseFindings, runVerify } from '@refute/core';
import { OpenRouterClient } from '@refute/providers';

const workspace = memoryWorkspace({
  'mean.js': 'export const mean = (total, count) => total / count;\n',
  'report.js':
    "import { mean } from './mean.js';\nexport const report = (total, count) => (count ? mean(total, count) : 0);\n",
});
const { findings } = parseFindings('- mean.js:1 report() divides by zero when count is 0');

const report = await runVerify(new OpenRouterClient(), findings, {
  workspace,
  model: process.env.REFUTE_MODEL,
  onEvent(event) {
    if (event.type === 'lookup') console.error(JSON.stringify(describeLookup(event.lookup)));
  },
});
console.log(report.integrity);
