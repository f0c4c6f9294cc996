import { pickLenses, rememberReview } from '@refute/core';
import { LiveRun, RunProgress } from '@refute/tui';
import stringWidth from 'string-width';
import { describe, expect, it, vi } from 'vitest';
import { gate } from '#testing/terminal.js';
import { mount } from './mount.js';
import { KINDS, run, unruly } from './runs.js';

/** Mounts a run that stops at the calls that `holdsAt` picks, until `finish`. */
function watch(kind, holdsAt, { columns, rows, ...options } = {}) {
  const progress = new RunProgress();
  const held = gate();
  const onDone = vi.fn();
  const view = mount(<LiveRun progress={progress} onDone={onDone} />, { columns, rows });
  const before = (call, request) => holdsAt(call, request) && held.opened;
  const report = run(kind, { ...options, before, onEvent: progress.onEvent });
  const finish = async () => {
    held.open();
    const final = await report;
    await vi.waitFor(() => expect(onDone.mock.calls).toEqual([[final]]), { timeout: 45_000 });
    return view.frame();
  };
  return { ...view, finish };
}

const steady = (frame) => frame.replace(/[\u2800-\u28ff]/g, '*').replace(/\d+s · (.*) · [\d,]+ tokens/, '$1');

describe('a panel', () => {
  it('has a row for each refuter, with kill shots in view at 60 columns', async () => {
    const atEdgecases = ({ lens }, { onText }) =>
      lens === 'edgecases' && !onText('{"explanation": "Take \\"two\\", the smallest');
    const view = watch('claim', atEdgecases, { columns: 60, rows: 24 });

    expect(steady(await view.shows('1 still out', 'smallest'))).toMatchInlineSnapshot(`
      "
        refute panel

        ┃ Every prime is odd.

        ✗ correctness  tiny  objects   fatal  ━━━━━━━━━━ 0.95
          The correctness shot.
        ✗ evidence     tiny  objects   major  ━━━━━━━─── 0.70
          The evidence shot.
        * edgecases    tiny  thinking
          Take "two", the smallest
        – security     tiny  abstained
          This lens has no bearing.
        ✓ consistency  tiny  holds            ━━━━━━━━━─ 0.90
          Sound.

        ● ● ○  2 objections, threshold 3 · 1 still out

        4 calls"
    `);
  });

  it('shows who is queued', async () => {
    const view = watch('claim', () => true, { concurrency: 1 });

    await view.shows(/correctness +tiny +thinking/, /○ evidence +tiny +queued/, '○ ○ ○  0 objections');
  });

  it.each([
    ['<think>Is two odd? No', 'Is two odd? No'],
    ['<think>Hmm, well.</think>```json\n{"explanation": "Two is\\neven \\u00e9\\u00', 'Two is even é'],
    ['{"explanation": "Not so.", "severity": "major", "citation": {"quote": "a = b + c', 'Not so.'],
  ])('streams the words of %s without their syntax', async (reply, words) => {
    const view = watch('claim', (_, { onText }) => !onText(reply), { concurrency: 1 });

    await view.shows(`thinking\n    ${words}\n`);
  });

  it('shows what the examiner reads, then each objection upheld or struck out', async () => {
    const view = watch('claim', ({ schema, messages }) => schema === 'rulings' && messages.length > 2);
    await view.shows(
      /Cross-examination ─+\n.*examiner +tiny +thinking\n +› read cart\.js/,
      '● ● ●  3 objections',
    );

    expect(steady(await view.finish())).toMatchInlineSnapshot(`
      "
        refute panel

        ┃ Every prime is odd.

        ✗ correctness  tiny  objects   fatal  ━━━━━━━━━━ 0.95
          The correctness shot.
          ↳ objection stands: Reason correctness.

        ✓ evidence     tiny  overruled major  ━━━━━━━─── 0.70
          The evidence shot.
          ↳ objection ruled out: Reason evidence.

        ✗ edgecases    tiny  objects   major  ━━━━━━━─── 0.70
          The edgecases shot.
          ↳ objection stands: Reason edgecases.

        – security     tiny  abstained
          This lens has no bearing.

        ✓ consistency  tiny  holds            ━━━━━━━━━─ 0.90
          Sound.

        ╭──────────────────────────────────────────────────────────────────────────╮
        │  ✗ REFUTED   2/5 refuters object                                         │
        │                                                                          │
        │ Kill shot  The correctness shot.                                         │
        │ Why        a confident fatal objection stands                            │
        ╰──────────────────────────────────────────────────────────────────────────╯
        7 calls

      "
    `);
    expect(view.styledFrame()).toContain('\x1b[9m');
  });

  it('keeps the kill shots when a short window has room for nothing else', async () => {
    const view = watch('claim', ({ lens }) => lens === 'edgecases', { columns: 40, rows: 12 });

    await view.shows('The correctness shot.', 'The evidence shot.', /consistency +holds/);
  });
});

describe('many targets', () => {
  it('has the finished above, and below those in flight, the bar and the totals', async () => {
    const view = watch('findings', ({ schema }) => schema === 'rulings');

    await view.shows(
      /✓ survived +String prices \(cart\.js:2\)\n\n +✗ ✗ ✗ – ✓ +Crash on null +examiner/,
      /━+─+ +1\/2 +about \d+s left\n +✓ 1 survived/,
    );
    expect(await view.finish()).toMatch(
      /✗ Crash on null[^╭]*The correctness shot[^╭]*╭.*\n.*1 refuted, 1 survived/,
    );
  });

  it('ends by showing an objection that stands against a target that survived', async () => {
    const view = watch('findings', () => false, {
      lenses: pickLenses(5).slice(1),
      examine: false,
      threshold: 3,
    });

    expect(await view.finish()).toMatch(/The evidence shot[\s\S]*SURVIVED +2 survived/);
  });

  it('names the refuters that failed, and the cause, under a target that survived', async () => {
    const view = watch('findings', ({ lens, schema }) => {
      if (lens === 'evidence' || lens === 'security') throw new Error('No such model.');
      return schema === 'rulings';
    });

    await view.shows(/survived +String prices.*\n +! evidence, security failed on tiny: No such model\./);
  });

  it('shows what verify is reading', async () => {
    const view = watch('verify', ({ messages }) => messages.length > 2);

    await view.shows('refute verify · 2 findings', /Crash on null +examiner +› read cart\.js/, '0/2');
    expect(await view.finish()).toMatch(/FINDINGS STAND +1 confirmed, 1 ruled out/);
  });
});

describe('spar', () => {
  it('shows the debate turn by turn', async () => {
    let answers = 0;
    const view = watch('spar', ({ schema }) => schema === 'thesis' && ++answers === 2, { columns: 60 });

    expect(steady(await view.shows(/thesis +tiny +thinking/))).toMatchInlineSnapshot(`
      "
        refute spar · 2 findings

        Round 1  Crash on null ─────────────────────────────────
        ● antithesis  tiny  reports
        │ There is a guard.
        ● thesis      tiny  concedes
        │ I have read it.
        ✓ synthesis   tiny  refuted
          So be it.

        Round 2  String prices ─────────────────────────────────
        ● antithesis  tiny  reports
        │ There is a guard.
        * thesis      tiny  thinking
        │
        ○ synthesis   tiny  queued

        ━━━━━━━━━━━━━━━━───────────────  1/2  debated

        4 calls"
    `);
    const last = await view.finish();
    expect(last).toContain('Round 3, stability  String prices');
    expect(last).toMatch(/Audit +String prices ─+\n +! auditor +tiny +manufactured/);
  });

  it('shows each court that is in session', async () => {
    const view = watch('spar', ({ schema }) => schema === 'synthesis', { courts: 2 });

    await view.shows(
      /Round 1 +Crash on null[\s\S]*concedes[\s\S]*Round 1 +String prices[\s\S]*defends/,
      '0/2',
    );
  });
});

describe('adversarialize', () => {
  it('shows the roles as a pipeline, with each turn and check where it happened', async () => {
    let checks = 0;
    const view = watch('adversarialize', ({ schema }) => schema === 'check' && ++checks === 2, { rows: 26 });

    expect(steady(await view.shows(/reconciler +tiny +1 file[\s\S]*running/))).toMatchInlineSnapshot(`
      "
        refute adversarialize

        ┃ Add a discount

        ● worker      tiny  1 file changed
        │ Added a discount.
        ✗ check             failed
        │ banner
        │ 1 fails
        ● adversary   tiny  2 findings
        │ F1 No bound.
        │ F2 A dull name.
        ● judge       tiny  1 accepted
        │ F1 accepted: Reason F1.
        │ F2 rejected: Reason F2.
        ● reconciler  tiny  1 file changed
        │ Bounded it.
        ● judge       tiny  0 extra changes
        │ No extra change was found.
        * check             running
          $ npm test

        7 calls"
    `);
    expect(await view.finish()).toMatch(/check +passed[\s\S]*DONE[\s\S]*Patch work\.patch/);
  });

  it('says who was never called when the run is stopped', async () => {
    const stop = new AbortController();
    const view = watch('adversarialize', ({ schema }) => schema === 'findings', { signal: stop.signal });
    await view.shows(/adversary +tiny +thinking[\s\S]*judge +tiny +queued/);
    stop.abort();

    expect(await view.finish()).toMatch(
      /adversary +tiny +error[\s\S]*judge +tiny +not called[\s\S]*UNFINISHED/,
    );
  });
});

describe('a review', () => {
  it('shows what each refuter reads', async () => {
    const view = watch('review', ({ messages }) => messages?.length > 2);

    await view.shows(
      /refuter 1 +tiny +thinking\n +› search "findUser"\n +› read src\/login\.mjs\n.*refuter 2/s,
    );
    await view.finish();
  });

  it('shows objections as they are raised, and why a refuter failed', async () => {
    const failOrHold = ({ schema, prompt }) => {
      if (schema === 'objections' && !prompt.includes('Lens: correctness')) throw new Error('No such model.');
      return schema === 'rulings';
    };
    const view = watch('review', failOrHold);

    await view.shows(
      /refuter 2 +tiny +failed\n.*No such model/,
      /raised +major +A discount .* src\/cart\.mjs:3/,
    );
    expect(await view.finish()).toMatch(/Not done +refuter 2/);
  });

  it('shows rulings and each try of a probe, and then leaves the findings with their proof', async () => {
    const view = watch('review', ({ side }) => side === 'before');

    const frame = await view.shows(
      /examiner +tiny +done/,
      /prover +tiny +running · src\/cart\.mjs:3/,
      /ruled out +minor +A negative percent/,
      'not proved: The probe wrote nothing.',
      /try 1 · this change: no result\n.* try 2 · this change: 999 · before it: running node probe\.mjs/,
    );
    expect(frame).not.toContain('The divisor');

    const report = await view.finish();
    expect(report).toMatch(/› 3 │ \+ +return cents - \(cents \* percent\) \/ 10000;/);
    expect(report).toMatch(/Proof +expected 900, got 999; before this change, 900/);
    expect(report).toMatch(/A negative percent raises the price \(src\/cart\.mjs:1\)\s+The next line throws/);
    expect(report).toMatch(/2 problems, 1 proved; 1 ruled out/);
  });

  it('says in the verdict that it was stopped', async () => {
    const stop = new AbortController();
    const view = watch('review', ({ schema }) => schema === 'rulings', { signal: stop.signal });
    await view.shows(/examiner +tiny +thinking/);
    stop.abort();

    expect(await view.finish()).toMatch(/unresolved · fatal.*│ Stopped +The run was interrupted/s);
  });

  it('marks what is carried over from the last review', async () => {
    const memory = rememberReview(await run('review'));
    memory.files[0].digest = 'of an earlier diff';
    const view = watch('review', ({ schema }) => schema === 'rulings', { memory });

    await view.shows(/rechecking +major +A discount/, /raised +minor +A negative/);
    await view.finish();
  });
});

describe.each(KINDS)('%s, with unruly words', (kind) => {
  it.each([
    [40, 6],
    [61, 14],
    [200, 50],
  ])('fits %i by %i at every step, and passes on no control code', async (columns, rows) => {
    const events = [];
    await run(kind, { say: unruly, onEvent: (event) => events.push(event) });
    const progress = new RunProgress();
    const view = mount(null, { columns, rows });
    // What has scrolled away is left out, so that the rest can be measured.
    const underWay = Object.create(progress, {
      milestones: { value: [] },
      elapsedMs: { value: () => 0 },
    });
    const expectTidy = () => {
      expect(
        Math.max(
          ...view
            .frame()
            .split('\n')
            .map((line) => stringWidth(line)),
        ),
      ).toBeLessThan(columns);
      // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
      expect(view.styledFrame()).not.toMatch(/\x1b(?!\[\d+m)|[\x07\r\t\x9b\u202e]/);
    };

    for (const event of events.slice(0, -1)) {
      progress.onEvent(event);
      if (!['call-text', 'vote', 'lookup', 'turn', 'command-start', 'hunt-end', 'proof'].includes(event.type))
        continue;
      view.rerender(<LiveRun progress={underWay} />);
      expect(view.frame().split('\n').length).toBeLessThan(rows);
      expectTidy();
    }
    progress.onEvent(events.at(-1));
    view.rerender(<LiveRun progress={progress} />);
    expect(view.frame()).toContain('╭');
    expectTidy();
  });
});
