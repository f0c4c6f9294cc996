import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sendJson } from '#testing/http-server.js';
import { modelServer } from '#testing/model-server.js';
import { holds, objects, rules } from '#testing/replies.js';
import { refute, repoPath } from '#testing/run-command.js';
import { gitRepo, scratchDir } from '#testing/scratch.js';
import { AFTER, BEFORE, shopAnswer } from '#testing/shop-review.js';
import { gate, inTerminal, refuteCommand } from '#testing/terminal.js';

const CLAIM = 'Every prime is odd.';
const ESC = '\x1b';
const STYLE = new RegExp(`${ESC}\\[[\\d;]*m`);
const occurrences = (text, part) => text.split(part).length - 1;
const findingsFile = (amount) =>
  JSON.stringify(Array.from({ length: amount }, (_, index) => ({ title: `Fault number ${index + 1}.` })));

/** Three refuters object and one holds at once. `security` is out until the test lets it answer. */
async function slowPanel(vote = {}) {
  const slow = gate();
  const { env } = await modelServer(async ({ lens, schema, ids }) => {
    if (schema === 'rulings') return rules(ids, 'upheld');
    if (lens === 'security') await slow.opened;
    return lens === 'security' || lens === 'consistency' ? holds() : objects(vote);
  });
  return { env, finish: slow.open };
}

describe('a panel on a terminal', () => {
  it('shows an early vote while a slow refuter is out, then leaves the verdict and exits', async () => {
    const { env, finish } = await slowPanel();
    const terminal = inTerminal(refuteCommand([CLAIM]), { env, columns: 60 });

    const early = await terminal.shows(
      /correctness +scripted +objects +major 0\.70\n +2 is an even prime\./,
      /security +scripted +thinking/,
      '3 objections, threshold 3 · 1 still out',
    );
    expect(early).not.toContain('REFUTED');
    expect(terminal.isCursorShown()).toBe(false);
    finish();

    expect(await terminal.exited).toBe(1);
    expect(terminal.history()).toMatch(/REFUTED +3\/5 refuters object/);
    expect(terminal.history()).not.toContain('thinking');
    expect(occurrences(terminal.history(), CLAIM)).toBe(1);
    expect(terminal.isCursorShown()).toBe(true);
  });

  it('shows words as they stream in, and why a call is tried again', async () => {
    const { env } = await modelServer(({ lens }, response) => {
      if (lens === 'evidence')
        return void sendJson(response, 429, { error: { message: 'Slow down' } }, { 'retry-after': '30' });
      const chunk = { choices: [{ delta: { content: '{"explanation": "Let me try the number tw' } }] };
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write(`data: ${JSON.stringify(chunk)}\n\n`);
    });
    const terminal = inTerminal(refuteCommand([CLAIM, '-n', '2']), { env, columns: 120 });

    await terminal.shows(
      /thinking\n +Let me try the number tw$/m,
      /evidence +scripted +retrying.*\n.*Slow down/,
    );
  });

  it('reviews a diff piped to standard input', async () => {
    const repo = gitRepo({ 'sum.js': 'export const sum = (a, b) => a + b;\n' });
    repo.write({ 'sum.js': 'export const sum = (a, b) => a - b;\n' });
    const { env, finish } = await slowPanel({
      citation: { file: 'sum.js', line: 1, quote: '(a, b) => a - b' },
    });
    const terminal = inTerminal(`git diff | ${refuteCommand(['--pr', '-'])}`, { env, cwd: repo.dir });

    const shown = await terminal.shows('sum.js', '3 objections · 1 still out · one is enough');
    expect(shown).not.toContain('threshold');
    finish();

    expect(await terminal.exited).toBe(1);
    expect(terminal.history()).toMatch(/At +sum\.js:1.*\n.*│ .*\(a, b\) => a - b/);
  });

  it('follows a resize, and leaves no scraps', async () => {
    const killShot = 'Two is a prime, since nothing but one and itself divides it, and yet it is even.';
    const { env, finish } = await slowPanel({ killShot });
    const terminal = inTerminal(`echo earlier work; ${refuteCommand([CLAIM])}`, {
      env,
      columns: 120,
      rows: 50,
    });
    await terminal.shows(killShot, '1 still out');

    await terminal.resize(50, 50);
    await terminal.shows(/^ {4}Two is a prime, since nothing but one and\n {4}itself divides/m);
    await terminal.resize(200, 50);
    await terminal.shows(killShot);
    await terminal.resize(200, 12);
    await terminal.shows(killShot, /1 still out\n +\d+s/);
    finish();

    expect(await terminal.exited).toBe(1);
    expect(terminal.history()).toMatch(/^earlier work\n\n {2}refute panel\n\n {2}┃ Every/);
    expect(occurrences(terminal.history(), 'correctness')).toBe(1);
  });

  it('fits a window shorter than the panel, and keeps the scrollback', async () => {
    const { env, finish } = await slowPanel();
    const terminal = inTerminal(`echo earlier work; ${refuteCommand([CLAIM])}`, {
      env,
      columns: 40,
      rows: 8,
    });

    await terminal.shows(/✗ correctness +objects/, /and \d more/, '3 objections', /tokens$/);
    finish();

    expect(await terminal.exited).toBe(1);
    expect(terminal.history()).toContain('earlier work');
    expect(occurrences(terminal.history(), 'correctness')).toBe(1);
  });

  it('on Ctrl-C prints the votes that came in, and gives the terminal back', async () => {
    const { env } = await slowPanel();
    const terminal = inTerminal(refuteCommand([CLAIM]), { env });
    await terminal.shows('1 still out');

    terminal.type('\r\x03');

    expect(await terminal.exited).toBe(130);
    expect(terminal.history()).toMatch(/correctness +scripted +objects.*\n +2 is an even prime/);
    expect(terminal.history()).toMatch(/security +scripted +error\n +The run was interrupted/);
    expect(terminal.history()).not.toMatch(/thinking|\^C/);
    expect(terminal.isCursorShown()).toBe(true);
  });

  it('gives the cursor back on Ctrl-Z, and goes on in the foreground', async () => {
    const { env, finish } = await slowPanel();
    const terminal = inTerminal(`set -m; ${refuteCommand([CLAIM])}; echo at the prompt; read line; fg`, {
      env,
    });
    await terminal.shows('1 still out');

    terminal.type('\x1a');
    expect(await terminal.shows('at the prompt')).not.toContain('thinking');
    expect(terminal.isCursorShown()).toBe(true);
    terminal.type('\r');
    await terminal.shows('1 still out');
    finish();

    expect(await terminal.exited).toBe(1);
  });

  it('leaves no stale row when Enter is pressed, and keeps what was typed for the shell', async () => {
    const { env, finish } = await slowPanel();
    const command = `${refuteCommand([CLAIM])}; read line; echo "typed $line"; stty -a`;
    const terminal = inTerminal(command, { env, columns: 200 });
    await terminal.shows('1 still out');

    terminal.type(`ahead${'\r'.repeat(50)}`);
    finish();

    await terminal.exited;
    expect(terminal.history()).toMatch(/refute panel\n\n {2}┃ Every/);
    expect(occurrences(terminal.history(), 'correctness')).toBe(1);
    expect(terminal.history()).toMatch(/typed ahead[\s\S]* icanon .* echo /);
  });

  it('drops the control codes in a claim and in what a model says', async () => {
    const codes = `${ESC}]0;title\x07${ESC}[2J${ESC}[?1049h${ESC}c\x9b2J\u202e\b`;
    const { env, finish } = await slowPanel({
      killShot: `Two ${codes} is even.`,
      explanation: `So ${codes} it is.`,
    });
    const terminal = inTerminal(refuteCommand([`Primes ${codes} are odd.`]), { env });
    await terminal.shows(/Two .*is even/, '1 still out');
    finish();

    expect(await terminal.exited).toBe(1);
    for (const code of [`${ESC}]`, '[2J', '[?1049h', `${ESC}c`, '\x07', '\x9b', '\u202e', '\b'])
      expect(terminal.raw()).not.toContain(code);
  });

  it.each([
    ['1', false],
    ['', true],
  ])('tells every state in words when NO_COLOR is "%s"', async (NO_COLOR, isStyled) => {
    const { env, finish } = await slowPanel();
    const terminal = inTerminal(refuteCommand([CLAIM]), { env: { ...env, NO_COLOR } });
    await terminal.shows(/✗ evidence .* objects/, /✓ consistency .* holds/, /security .* thinking/);
    finish();

    expect(await terminal.exited).toBe(1);
    expect(STYLE.test(terminal.raw())).toBe(isStyled);
  });
});

describe('many targets on a terminal', () => {
  it('scrolls each finished one away once, and draws at a bounded rate', async () => {
    const { env } = await modelServer(() => holds());
    const cwd = scratchDir({ 'findings.json': findingsFile(200) });
    const started = performance.now();
    const terminal = inTerminal(refuteCommand(['--findings', 'findings.json', '-n', '2']), { env, cwd });

    expect(await terminal.exited).toBe(0);
    const listed = terminal.history().match(/Fault number \d+/g);
    expect([listed.length, new Set(listed).size]).toEqual([200, 200]);
    expect(terminal.history()).toMatch(/SURVIVED +200 survived/);
    expect(occurrences(terminal.raw(), `${ESC}[?2026h`)).toBeLessThan(
      3 + (performance.now() - started) / 100,
    );
    expect(terminal.raw()).not.toMatch(new RegExp(`${ESC}\\[[23]J`));
  });

  it('on Ctrl-C does not bury what finished under what did not', async () => {
    const { env } = await modelServer(({ prompt }) => {
      if (prompt.includes('number 1.')) return objects();
      if (prompt.includes('number 2.')) return holds();
    });
    const cwd = scratchDir({ 'findings.json': findingsFile(500) });
    const command = refuteCommand(['--findings', 'findings.json', '-n', '1', '--no-examine']);
    const terminal = inTerminal(command, { env, cwd });
    await terminal.shows('2/500', /about .* left/, '✗ 1 refuted', '✓ 1 survived');

    terminal.type('\x03');

    expect(await terminal.exited).toBe(130);
    await terminal.shows('and 493 more with no verdict', /survived +Fault number 2\./, '2 is an even prime.');
  });
});

describe('Ink', () => {
  /** The built command, less the files that hold Ink. */
  function refuteWithoutInk() {
    const dir = scratchDir({ 'package.json': '{"type": "module"}' });
    cpSync(repoPath('dist'), dir, { recursive: true });
    for (const name of readdirSync(dir).filter((each) => each.endsWith('.js')))
      if (readFileSync(join(dir, name), 'utf8').includes('"ink-root"')) rmSync(join(dir, name));
    return `'${process.execPath}' '${dir}/refute.js' '${CLAIM}'`;
  }

  it.each([
    ['--plain', '--plain', {}],
    ['--json', '--json', {}],
    ['--format', '--format markdown', {}],
    ['a pipe', '| cat', {}],
    ['CI', '', { CI: 'true' }],
    ['TERM=dumb', '', { TERM: 'dumb' }],
  ])('is never loaded for %s', async (_, rest, extra) => {
    const { env } = await modelServer(() => holds());
    const terminal = inTerminal(`${refuteWithoutInk()} ${rest}`, { env: { ...env, ...extra } });

    expect(await terminal.exited).toBe(0);
    expect(terminal.history()).toMatch(/survived/i);
    expect(terminal.raw()).not.toMatch(STYLE);
  });

  it('is loaded otherwise', async () => {
    const { env } = await modelServer(() => holds());
    const terminal = inTerminal(refuteWithoutInk(), { env });

    expect(await terminal.exited).toBe(2);
    expect(terminal.history()).toContain('Cannot find module');
  });
});

it('reviews a branch, then opens a finding in the editor and dismisses it, from a subfolder', async () => {
  const { env } = await modelServer((call) => shopAnswer(call));
  const repo = gitRepo(BEFORE);
  repo.write(AFTER);
  const EDITOR = 'f() { echo "editing $*"; read line; }; f';
  const command = `${refuteCommand(['review'])}; ${refuteCommand(['show'])}`;
  const terminal = inTerminal(command, { env: { ...env, EDITOR }, cwd: join(repo.dir, 'src'), columns: 160 });

  await terminal.shows(/❯ ✗ upheld +fatal +Anyone can log in/, 'e edit');
  terminal.type('e');
  await terminal.shows(/editing \+3 \/.*\/src\/login\.mjs/);
  terminal.type('\r');
  await terminal.shows('d dismiss');
  terminal.type('dNobody calls it\r');
  await terminal.shows('1 problem; 1 dismissed');
  terminal.type('q');

  expect(await terminal.exited).toBe(0);
  expect(terminal.history()).toMatch(
    /2 problems; 1 ruled out.*refute show.*Commit \.refute\/dismissed\.yml/s,
  );
  expect(readFileSync(join(repo.dir, '.refute/dismissed.yml'), 'utf8')).toContain('Nobody calls it');
});

describe('refute show', () => {
  async function savedReport() {
    const { env } = await modelServer(({ prompt }) => (prompt.includes('number 3.') ? objects() : holds()));
    const cwd = scratchDir({ 'findings.json': findingsFile(4) });
    await refute(['--findings', 'findings.json', '--no-examine', '-o', 'report.json'], { env, cwd });
    return cwd;
  }
  const show = refuteCommand(['show', 'report.json']);

  it('moves, filters, scrolls, follows a resize and quits', async () => {
    const terminal = inTerminal(`echo earlier work; ${show}`, { cwd: await savedReport(), rows: 24 });
    await terminal.shows(/❯ ✓ survived +Fault number 1/);

    for (const [keys, ...shown] of [
      ['j', /❯ ✓ survived +Fault number 2/],
      [`${ESC}[B`, /❯ ✗ refuted +Fault number 3/, /Kill shot +2 is an even prime/],
      [`${ESC}[A`, /❯ ✓ survived +Fault number 2/],
      ['k', /❯ ✓ survived +Fault number 1/],
      ['f', '[refuted 1]', /❯ ✗ refuted/],
      ['  ', /Reasoning +Two is prime and even/],
    ]) {
      terminal.type(keys);
      await terminal.shows(...shown);
    }
    await terminal.resize(130, 24);
    await terminal.shows(/Fault number 3\. +│/);
    terminal.type('q');

    expect(await terminal.exited).toBe(0);
    expect(terminal.history()).toBe('earlier work');
    expect(terminal.isCursorShown()).toBe(true);
  });

  it('gives the terminal back on Ctrl-C', async () => {
    const terminal = inTerminal(`${show}; stty -a`, { cwd: await savedReport(), columns: 200 });
    await terminal.shows('q quit');
    terminal.type('j');
    await terminal.shows('2/5');

    terminal.type('\x03');

    await terminal.exited;
    expect(terminal.history()).toMatch(/ icanon .* echo /);
    expect(terminal.history()).not.toContain('q quit');
    expect(terminal.isCursorShown()).toBe(true);
  });

  it.each([
    ['output is a pipe', `${show} | cat`],
    ['the report is piped in', `cat report.json | ${refuteCommand(['show', '-'])}`],
  ])('prints, and waits for no key, when %s', async (_, command) => {
    const terminal = inTerminal(command, { cwd: await savedReport() });

    expect(await terminal.exited).toBe(0);
    expect(terminal.history()).toMatch(/REFUTED:? +1 refuted, 3 survived/);
    expect(terminal.history()).toContain('Fault number 4.');
  });
});
