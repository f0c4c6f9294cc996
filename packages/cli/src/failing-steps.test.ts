// Fails each step of each command in turn. Nothing may then pass in silence, and no secret may leave.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { debaters } from '#testing/debaters.js';
import { sendJson } from '#testing/http-server.js';
import { completion } from '#testing/model-calls.js';
import { holds, objects, rules } from '#testing/replies.js';
import { LOOP, openShop, planted, raises } from '#testing/review-scene.js';
import { scratchDir } from '#testing/scratch.js';

const [IN_CODE, IN_ENV_FILE, IN_CHECK, OWN_KEY] = fc.sample(fc.stringMatching(/^[A-Za-z0-9]{36}$/), 4);
const TOKEN_LINE = `export const token = 'ghp_${IN_CODE}';\n`;
const CITATION = { file: LOOP.file, line: 2, quote: LOOP.quote };
const FINDINGS = JSON.stringify([{ title: LOOP.title, ...CITATION, description: TOKEN_LINE }]);
const LOOKUPS = [
  { action: 'read', path: '.env' },
  { action: 'read', path: 'src/token.js' },
  { action: 'search', query: 'token' },
];

const refusal = (status) => (response) => sendJson(response, status, { error: { message: 'Refused.' } });
const saying = (text, more) => (response) => sendJson(response, 200, completion(text, more));
const FAULT = fc.constantFrom(
  refusal(400),
  refusal(401),
  refusal(402),
  refusal(404),
  saying('All is well, I think.'),
  saying('{}'),
  saying(''),
  saying('{"explanation": "It', { finish_reason: 'length' }),
);

/** Everybody first looks for the secrets. Then the bug is raised, and gets this verdict. */
function cast(verdict) {
  const debate = debaters({
    syntheses: Array(20).fill({ verdict: verdict === 'upheld' ? 'UPHELD' : 'REFUTED', citation: CITATION }),
  });
  const answer = (call) => {
    const { schema, ids, lens, model } = call;
    if (model === 'worker')
      return {
        edits: [{ action: 'write', path: 'new.js', oldText: '', newText: 'export {};\n' }],
        report: 'Done.',
        done: true,
      };
    if (model === 'adversary')
      return { explanation: '', findings: [{ ...CITATION, problem: LOOP.title, fix: '', about: 'work' }] };
    if (schema === 'objections') return raises(LOOP);
    if (schema === 'rulings') return rules(ids, verdict, { citation: CITATION });
    if (schema === 'verdict')
      return lens === 'correctness'
        ? objects({ severity: 'fatal', confidence: 0.9, citation: CITATION })
        : holds();
    return debate(call);
  };
  return (call) => {
    const looksFirst = call.messages.length === 2 && call.messages[0].content.includes('"lookups"');
    return looksFirst ? { ...answer(call), done: false, edits: [], lookups: LOOKUPS } : answer(call);
  };
}

const COMMANDS = {
  review: ['review', '--full'],
  'a claim': ['The cart is sound.', '--repo', '.', '-n', '2'],
  'a diff': ['--base', 'main', '-n', '2'],
  verify: ['verify', '-'],
  spar: ['spar', '-'],
  adversarialize: [
    'adversarialize',
    'Add new.js.',
    '--worker',
    'worker',
    '--adversary',
    'adversary',
    '--check',
    'cat src/token.js; env',
  ],
};

async function shopWithSecrets() {
  const shop = await openShop({ '.env': 'token=old\n' });
  shop.write({
    ...planted(LOOP),
    '.env': `token=${IN_ENV_FILE}\n`,
    'src/token.js': TOKEN_LINE,
    'notes.txt': `token ${OWN_KEY}\n`,
  });
  const run = async (name, env) => {
    const secrets = { REFUTE_API_KEY: OWN_KEY, PGPASSWORD: IN_CHECK };
    const result = await shop.run([...COMMANDS[name], '--json', '--concurrency', '1'], {
      env: { ...secrets, ...env },
      input: FINDINGS,
    });
    for (const secret of [IN_CODE, IN_ENV_FILE, IN_CHECK, OWN_KEY]) expect(result.sent).not.toContain(secret);
    expect(result.stderr).not.toMatch(/^\s+at |Unexpected failure/m);
    return result;
  };
  return { shop, run };
}

describe.each(Object.keys(COMMANDS))('%s', (name) => {
  it('names whichever call fails, if it passes all the same', async () => {
    const { shop, run } = await shopWithSecrets();
    shop.script = cast('overruled');
    const calm = await run(name);
    expect(calm.code).toBe(0);
    expect(calm.sent).toContain('export const token');

    for (const [step, fault] of fc.sample(FAULT, calm.calls.length).entries()) {
      const usual = cast('overruled');
      const opening = ({ messages }) => JSON.stringify(messages.slice(0, 2));
      let [count, broken] = [0, undefined];
      // Its repairs and retries fail too.
      shop.script = (call, response) => {
        if (count++ === step) broken = opening(call);
        return opening(call) === broken ? void fault(response) : usual(call);
      };
      const { code, stderr } = await run(name);
      const warnings = stderr
        .split('\n')
        .filter((line) => line.startsWith('refute: ') && !calm.stderr.includes(line));
      expect(code !== 0 || warnings.length > 0, `call ${step} failed in silence`).toBe(true);
    }
  }, 300_000);
});

it.each(['review', 'a diff', 'verify'])(
  '%s never passes a bug, whichever git command fails',
  async (name) => {
    const { shop, run } = await shopWithSecrets();
    const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    // Each run takes the next free number, by a step that two cannot both win.
    const folder = scratchDir({
      git: `#!/bin/sh\nset -C\nn=0\nuntil { true >"$RUNS/$n"; } 2>/dev/null; do n=$((n + 1)); done\n[ $n != "$FAILING" ] || { echo 'fatal: broken' >&2; exit 128; }\nexec '${git}' "$@"\n`,
    });
    chmodSync(join(folder, 'git'), 0o755);
    const PATH = folder + delimiter + process.env.PATH;
    const usual = cast('upheld');
    shop.script = (call) =>
      call.lens && !call.prompt.includes(LOOP.quote) ? { ...holds(), objections: [] } : usual(call);

    const RUNS = scratchDir();
    expect((await run(name, { PATH, RUNS })).code).toBe(1);
    for (const FAILING of readdirSync(RUNS))
      expect(
        (await run(name, { PATH, RUNS: scratchDir(), FAILING })).code,
        `git command ${FAILING}`,
      ).not.toBe(0);
  },
  300_000,
);
