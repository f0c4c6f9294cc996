import { expect, it } from 'vitest';
import { LOOP, mended, openShop, planted } from '#testing/review-scene.js';
import { refute } from '#testing/run-command.js';

async function buggyShop() {
  const shop = await openShop();
  shop.write(planted(LOOP));
  const stop = async (input = {}) => {
    const run = await shop.run(['stop-hook'], { input: JSON.stringify({ session_id: 'a', ...input }) });
    expect(run.code).toBe(0);
    return run.json();
  };
  return { ...shop, stop };
}

it('hands the agent the standing findings, and lets it stop once they are mended', async () => {
  const shop = await buggyShop();
  expect(await shop.stop()).toEqual({
    decision: 'block',
    reason: expect.stringMatching(/src\/cart\.js:2: Reads past the end/),
  });
  shop.write(mended(LOOP));
  expect(await shop.stop()).toEqual({});
});

it('cannot loop, whether or not the agent says that it was held back', async () => {
  const { stop } = await buggyShop();
  expect(await stop({ stop_hook_active: true })).toEqual({
    systemMessage: expect.stringContaining('1 problem'),
  });
  const decisions = [];
  for (let turn = 0; turn < 4; turn++) decisions.push((await stop()).decision);
  expect(decisions).toEqual(['block', 'block', 'block', undefined]);
});

it('tells the user, and lets the agent stop, when it cannot review', async () => {
  const run = await refute(['stop-hook'], { cwd: (await buggyShop()).dir, input: 'not JSON' });
  expect([run.code, run.json()]).toEqual([0, { systemMessage: expect.stringContaining('did not review') }]);
});
