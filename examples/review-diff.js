// Reviews a diff with look-ups in the current repository, and prints Markdown.
//   git diff | node examples/review-diff.js [MODEL...]
import { planDiff, renderReport, runPanels, viewReport } from '@refute/core';
import { connectModels, openWorkspace, readText, resolveModels } from '@refute/providers';

const { env } = process;
const models = resolveModels(process.argv.slice(2), env);
const { client, contextTokens, close } = await connectModels({ models, env, budgetTokens: 400_000 });
try {
  const plan = planDiff(await readText('-'), { contextTokens });
  const report = await runPanels(client, plan, {
    models,
    examine: true,
    workspace: await openWorkspace('.'),
  });
  console.log(renderReport(report, 'markdown'));
  // A run with no verdict must not pass either.
  process.exitCode = viewReport(report).status === 'pass' ? 0 : 1;
} finally {
  await close();
}
