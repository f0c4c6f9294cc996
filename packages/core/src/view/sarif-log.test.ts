import {
  claimTarget,
  MockClient,
  memoryWorkspace,
  parseFindings,
  RefuteError,
  renderReport,
  runPanels,
  runVerify,
} from '@refute/core';
import { expect, it } from 'vitest';
import { objects } from '#testing/replies.js';

const AT_ROOT = [{ physicalLocation: { artifactLocation: { uri: '.' }, region: { startLine: 1 } } }];

it('puts a result with no place at the root, and reads it back with none', async () => {
  const report = await runPanels(new MockClient(objects()), {
    targets: [claimTarget('All primes are odd.')],
  });
  const sarif = renderReport(report, 'sarif');
  expect(JSON.parse(sarif).runs[0].results).toMatchObject(Array(5).fill({ locations: AT_ROOT }));
  expect(parseFindings(sarif).findings.map(({ location }) => location)).toEqual(Array(5).fill(undefined));
});

it("adds no failed run to a scanner's log, and says there why it was not checked", async () => {
  const run = {
    tool: { driver: { name: 'lint' } },
    results: [{ ruleId: 'r', message: { text: 'No licence' } }],
  };
  const { findings, document } = parseFindings(JSON.stringify({ version: '2.1.0', runs: [run] }));
  const client = new MockClient(new RefuteError('auth', 'The key was rejected.'));
  const report = await runVerify(client, findings, { workspace: memoryWorkspace({}) });
  const sarif = renderReport(report, 'sarif', document);
  expect(sarif).not.toContain('executionSuccessful');
  expect(JSON.parse(sarif).runs).toMatchObject([
    {
      tool: run.tool,
      results: [{ ruleId: 'r', locations: AT_ROOT }],
      properties: {
        refute: { unfinished: true, warnings: expect.arrayContaining(['The key was rejected.']) },
      },
    },
  ]);
});
