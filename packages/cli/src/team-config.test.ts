import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { holds } from '#testing/replies.js';
import { LOOP, openShop, PRICE, planted, statuses } from '#testing/review-scene.js';
import { scratchDir } from '#testing/scratch.js';

const CONFIG = '.refute/config.yml';
const hunters = ({ calls }) => calls.filter(({ lens }) => lens).map(({ model }) => model);

async function shopWith(files) {
  const shop = await openShop(files);
  shop.commit(planted(LOOP, PRICE));
  return shop;
}

describe('the config', () => {
  it('gives way to the environment, and that to a flag', async () => {
    const shop = await shopWith({ [CONFIG]: '\ufeffmodel: filed\r\nrefuters: 1\r\n' });
    expect(hunters(await shop.review([], { env: { REFUTE_MODEL: '' } }))).toEqual(['filed']);
    expect(hunters(await shop.review())).toEqual(['scripted']);
    expect(hunters(await shop.review(['-m', 'typed', '-n', '2']))).toEqual(['typed', 'typed']);
  });

  it("holds for every command that has the key, or under one command's name", async () => {
    const shop = await shopWith({
      [CONFIG]: 'refuters: 3\nignore: [src/price.js]\nreview:\n  refuters: 1\n  fail-on: fatal\n',
    });
    const run = await shop.review([], { cwd: join(shop.dir, 'src') });
    expect([run.code, hunters(run).length, statuses(run)]).toEqual([0, 1, ['src/cart.js upheld']]);
    shop.script = () => holds();
    expect((await shop.run(['A claim.'])).calls).toHaveLength(3);
  });

  it.each([
    ['# Ours.\nrefuter: 3', /line 2: .*Did you mean "refuters"/],
    ['refuters: many', /line 1: refuters is "many"/],
    ['refuters: [3', /not valid YAML/],
    ['- refuters', /one setting a line/],
    ['spar:\n  ignore: a', /line 2: spar has no setting/],
    ...[
      'output: x',
      'cache: x',
      'batch-in: x',
      'check: x',
      'base-url: http://127.0.0.1:1/v1',
      'OPENAI_API_KEY: sk-1',
      'prove: true',
      'no-sandbox: true',
      'mount: x',
      'local: true',
      'model: local',
      'examiner: claude',
    ].map((line) => [line, /not trusted/]),
  ])('is refused for %j', async (text, why) => {
    const run = await (await shopWith({ [CONFIG]: text })).review();
    expect(run).toMatchObject({ code: 2, calls: [], stderr: expect.stringMatching(why) });
  });

  it('is named when the change touches it', async () => {
    const shop = await shopWith({});
    shop.write({ [CONFIG]: 'fail-on: fatal\n' });
    expect(await shop.review()).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`touches ${CONFIG}`),
    });
    expect((await shop.run(['--base', 'main', '--dry-run'])).stderr).toContain(`touches ${CONFIG}`);
  });
});

describe("a team's words", () => {
  it('reach refuters and examiner: its rules, and the nearest AGENTS.md of each changed file', async () => {
    const shop = await shopWith({
      '.refute/rules.md': 'Money is in cents.',
      'CLAUDE.md': 'Never log a user.',
      'src/AGENTS.md': 'No default exports.',
      'docs/AGENTS.md': 'Write short pages.',
    });
    const { calls } = await shop.review();
    expect(calls).toHaveLength(3);
    for (const { prompt } of calls) {
      expect(prompt).toMatch(/Money is in cents.*Never log a user.*No default exports/s);
      expect(prompt).not.toContain('Write short pages');
    }
  });

  it('are cut to a stated size, with a notice', async () => {
    const run = await (
      await shopWith({ 'AGENTS.md': 'A rule.\n'.repeat(10_000), 'CLAUDE.md': 'Short.' })
    ).review();
    expect(run.stderr).toContain('32,000');
    expect(run.calls[0].prompt).toContain('Short.');
    expect(run.calls[0].prompt.length).toBeLessThan(45_000);
  });

  it('add its lenses to the six', async () => {
    const { sent } = await (await shopWith({ '.refute/lenses/money.md': 'Look for rounding.' })).review();
    expect(sent).toMatch(/^Lens: money\n.*Look for rounding/m);
    expect(sent.match(/^Lens: /gm)).toHaveLength(7);
  });

  it.each(['AGENTS.md', '.refute/rules.md', '.refute/lenses/a.md'])(
    'never come through a link at %s',
    async (path) => {
      const shop = await shopWith({ '.refute/lenses/b.md': 'Look.' });
      symlinkSync(join(scratchDir({ diary: 'PRIVATE' }), 'diary'), join(shop.dir, path));
      const { sent, stdout, stderr } = await shop.review();
      expect(sent + stdout + stderr).not.toContain('PRIVATE');
    },
  );
});
