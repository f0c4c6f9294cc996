import { applyDismissals, dismissalOf, parseReport } from '@refute/core';
import { LiveView, ReportBrowser } from '@refute/tui';
import stringWidth from 'string-width';
import { describe, expect, it, vi } from 'vitest';
import { mount } from './mount.js';
import { KINDS, run, unruly } from './runs.js';

async function browse(kind, { say, onDismiss, ...size } = {}) {
  const report = parseReport(JSON.stringify(await run(kind, { say })));
  const onQuit = vi.fn();
  return {
    ...mount(<ReportBrowser report={report} onQuit={onQuit} onDismiss={onDismiss} />, { rows: 70, ...size }),
    onQuit,
  };
}

describe('the report browser', () => {
  it.each([
    ['claim', /Reasoning +The long story of evidence/, /Ruling \(overruled\) +Reason evidence/],
    ['findings', /❯ ✗ refuted +Crash on null/, /Ruling \(upheld\) +Reason correctness/],
    ['verify', /❯ ✗ confirmed +Crash on null/, /Examiner +Reason F1/],
    ['spar', /Antithesis +There is a guard/, /Synthesis +So be it/],
  ])('shows the reasoning, the ruling and the cited code of %s', async (kind, ...patterns) => {
    await (await browse(kind)).shows(...patterns, /cart\.js:2\n +│ +if \(!items\) return 0;/);
  });

  it('shows the findings and the patch of adversarialize', async () => {
    const view = await browse('adversarialize');

    view.type('j');
    await view.shows(/❯ ✗ accepted +F1 No bound/, /Suggested fix +Mend it/, /Judge +Reason F1/);
    view.type('G');
    await view.shows('│ -version 0\n │ +version 2');
    expect(view.styledFrame()).toContain('\x1b[32m+version 2');
  });

  it('filters by outcome, the worst first, and comes round again', async () => {
    const view = await browse('findings');

    view.type('f');
    expect(await view.shows('[refuted 1]')).not.toContain('String prices');
    view.type('\x1b[C');
    expect(await view.shows('[survived 1]')).not.toContain('Crash on null');
    view.type('\t');
    await view.shows('[all 2]', 'Crash on null', 'String prices');
  });

  it('scrolls a long detail to its end and back, and quits', async () => {
    const view = await browse('claim', { rows: 16 });
    await view.shows(/↓ \d+ more/, 'Kill shot');

    view.type(' '.repeat(20));
    expect(await view.shows('consistency on vendor/tiny')).not.toMatch(/↓ \d+ more/);
    view.type('b'.repeat(20));
    await view.shows('Kill shot');
    expect(view.onQuit).not.toHaveBeenCalled();
    view.type('q');
    await vi.waitFor(() => expect(view.onQuit).toHaveBeenCalledOnce(), { timeout: 45_000 });
  });

  describe('on a review', () => {
    it('has the code, the trigger, the proof and the fix in view at 80 by 24', async () => {
      const view = await browse('review', { rows: 24 });

      await view.shows(
        '› 3 │ +',
        /Trigger +discounted/,
        /Proof +expected 900, got 999/,
        /Fix +Divide by 100/,
      );
      view.type(' ');
      await view.shows('probe.mjs, run with: node probe.mjs');
    });

    it('puts the code beside the explanation at 120 columns', async () => {
      await (await browse('review', { columns: 120 })).shows(/1 │ +export function discounted.* Trigger/);
    });

    it('searches, and filters by status', async () => {
      const view = await browse('review');

      view.type('/EVE mayenter\r');
      expect(await view.shows('[all 1]', /❯ ✗ upheld/)).not.toContain('A discount');
      view.type('\x1b');
      await view.shows('[all 3]');
      view.type('h');
      await view.shows('[ruled out 1]', /Examiner +The next line throws/);
      expect(view.onQuit).not.toHaveBeenCalled();
    });

    it('keeps what was dismissed before it opened', async () => {
      const report = await run('review');
      const marked = applyDismissals(report, [dismissalOf(report.findings[1], 'Earlier.')]);
      const view = mount(<ReportBrowser report={marked} onQuit={vi.fn()} onDismiss={vi.fn()} />);

      view.type('dnow\r');
      await view.shows('2 dismissed');
    });

    it('marks a finding as dismissed only once that is stored', async () => {
      const onDismiss = vi.fn().mockRejectedValueOnce(new Error('The disk is full.'));
      const view = await browse('review', { onDismiss });

      view.type('d\r');
      await view.shows('it needs a reason');
      view.type('dquite so\r');
      await view.shows('The disk is full.', '2 problems');
      view.type('dquite so\r');
      await view.shows('1 problem; 1 dismissed');
      expect(onDismiss).toHaveBeenLastCalledWith(expect.objectContaining({ status: 'proved' }), 'quite so');
      expect(view.onQuit).not.toHaveBeenCalled();
    });
  });

  it.each(KINDS)('passes on no command to a CI log, from %s', async (kind) => {
    const view = await browse(kind, { say: (text) => `##[error]${text}` });

    expect(await view.shows('## [error]')).not.toContain('##[');
  });

  describe.each(KINDS)('on %s, with unruly words', (kind) => {
    it.each([
      [40, 12],
      [200, 60],
    ])('fits %i by %i, and passes on no control code', async (columns, rows) => {
      const view = await browse(kind, { say: unruly, columns, rows });
      const entries = Number(/ 1\/(\d+) ─/.exec(view.frame())[1]);

      for (let entry = 1; entry <= entries; entry++) {
        const lines = (await view.shows(` ${entry}/${entries} ─`)).split('\n');
        expect(lines.length).toBeLessThan(rows);
        expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThan(columns);
        // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
        expect(view.styledFrame()).not.toMatch(/\x1b(?!\[\d+m)|[\x07\r\t\x9b\u202e]/);
        view.type('j');
      }
    });
  });
});

it.each(KINDS)('prints a damaged report of %s, unless it is refused as damaged', async (kind) => {
  const saved = JSON.stringify(await run(kind));
  let fields = 0;
  JSON.parse(saved, (_, value) => (++fields && value) || value);

  for (let place = 0; place < fields - 1; place++) {
    for (const damage of [undefined, null, 'odd', 7, []]) {
      let seen = 0;
      const text = JSON.stringify(JSON.parse(saved, (_, intact) => (seen++ === place ? damage : intact)));
      const write = vi.fn();
      try {
        new LiveView({ write }).printReport(parseReport(text));
      } catch (error) {
        expect(error, error.stack).toMatchObject({ code: 'input' });
        continue;
      }
      expect(write.mock.calls[0][0]).toContain('╭');
    }
  }
});
