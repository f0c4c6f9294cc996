import { pathToFileURL } from 'node:url';
import { beforeAll, expect, it } from 'vitest';
import { installChromium, openPage } from '#testing/chromium.js';
import { evalBench, twinClaims } from '#testing/eval-run.js';

beforeAll(installChromium);

it('shows its plots and tables in Chromium, loading and running nothing', async () => {
  const markup = '</td><script>document.title="ran"</script><img src=x>';
  const items = twinClaims(8).map((item) => ({ ...item, claim: `${item.claim} ${markup}` }));
  const { run, cli, path } = await evalBench(items);
  await run();
  await cli('report', 'out', '-o', 'report.html');
  const url = pathToFileURL(path('report.html')).href;
  const { page, requests, problems } = await openPage(url);

  const centre = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const [alarms, cost] = await page.locator('figure').all();
  const dot = (figure, arm) =>
    centre(figure.locator('[aria-label=dot] path', { hasText: new RegExp(`^${arm}:`) }));
  const [single, panel, examined] = await Promise.all(
    ['single', 'panel', 'examined'].map((arm) => dot(alarms, arm)),
  );
  // Recall is 50%, 100% and 100%; false alarms are 0, 25% and 12.5%.
  const halfway = await centre(alarms.locator('[aria-label="y-axis tick label"] text', { hasText: '40%' }));
  expect(single.y).toBeLessThan(halfway.y);
  expect(single.y).toBeGreaterThan(panel.y + 100);
  expect((examined.x - single.x) / (panel.x - single.x)).toBeCloseTo(0.5, 1);
  expect((await dot(cost, 'examined')).x).toBeGreaterThan((await dot(cost, 'panel')).x);

  expect(await page.locator('table').first().innerText()).toContain('1/8 13% (2–47)');
  expect(await page.locator('.missed').innerText()).toContain(markup);
  expect(await page.locator('script, img').count()).toBe(0);
  expect([requests, problems]).toEqual([[url], []]);

  await page.setViewportSize({ width: 375, height: 700 });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(375);
});
