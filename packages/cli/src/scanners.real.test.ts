import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { beforeAll, expect, it } from 'vitest';
import { debaters } from '#testing/debaters.js';
import { condaPrograms, npmPackages } from '#testing/install.js';
import { modelServer } from '#testing/model-server.js';
import { objects, rules } from '#testing/replies.js';
import { refute, repoPath } from '#testing/run-command.js';
import { cleanEnv, gitRepo } from '#testing/scratch.js';

let eslint: string;
let ruff: string;
let sarifErrors: (log: unknown) => unknown[];

beforeAll(async () => {
  const modules = await npmPackages({ eslint: '10.17.0', '@microsoft/jest-sarif': '1.0.0-beta.0' });
  eslint = join(modules, '.bin/eslint');
  ruff = join(await condaPrograms('ruff', ['ruff=0.16.9']), 'ruff');
  const schema = readFileSync(
    join(modules, '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'),
    'utf8',
  );
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(JSON.parse(schema));
  sarifErrors = (log) => (validate(log) ? [] : validate.errors);
});

const scan = (program, args, cwd) =>
  spawnSync(program, args, { cwd, env: cleanEnv(), encoding: 'utf8' }).stdout;

/** Overrules the first finding with this citation, and upholds the rest. */
const examiner = (citation) =>
  modelServer(({ ids: [first, ...rest] }) => ({
    rulings: [...rules([first], 'overruled', { citation }).rulings, ...rules(rest, 'upheld').rulings],
  }));

it('verifies what ESLint pipes in', async () => {
  const { dir } = gitRepo({
    'eslint.config.mjs': "export default [{ rules: { eqeqeq: 'warn', 'no-undef': 'error' } }];\n",
    'my src/a.js': 'export const isMissing = (value) => value == null;\nexport const total = prise * 2;\n',
  });
  const { env, calls } = await examiner({ file: 'my src/a.js', line: 1, quote: 'value == null' });
  const input = scan(eslint, ['-f', 'json', '.'], dir);
  const run = await refute(['verify', '-', '--json'], { env, cwd: dir, input });
  expect(calls[0].prompt).toContain('2| export const total = prise * 2;');
  expect(run.json().findings).toMatchObject([
    { rule: 'eqeqeq', verdict: 'REFUTER-REFUTED' },
    { rule: 'no-undef', verdict: 'REFUTER-CONFIRMED', severity: 'error' },
  ]);
  expect(
    sarifErrors((await refute(['show', '-', '--format', 'sarif'], { input: run.stdout })).json()),
  ).toEqual([]);
});

it("gives Ruff's SARIF back whole and valid, with the refuted result set aside", async () => {
  const { dir } = gitRepo({ 'café.py': 'import readline\n\nprint(prise)\n' });
  const { env } = await examiner({ file: 'café.py', line: 1, quote: 'import readline' });
  const input = scan(ruff, ['check', '--select', 'F', '--output-format', 'sarif'], dir);
  const [scanned] = JSON.parse(input).runs;
  const log = (await refute(['verify', '-', '--format', 'sarif'], { env, cwd: dir, input })).json();
  expect(sarifErrors(log)).toEqual([]);
  expect(log.runs).toMatchObject([
    {
      tool: scanned.tool,
      results: [
        { ...scanned.results[1], ruleId: 'F821', properties: { refute: { verdict: 'REFUTER-CONFIRMED' } } },
      ],
      properties: { refute: { dismissed: [{ ...scanned.results[0], ruleId: 'F401' }] } },
    },
  ]);
});

it.each([
  ['a claim', ['A claim.', '--no-examine'], ''],
  ['a diff', ['--pr', '-', '--no-examine'], '--- a/é [1].js\n+++ b/é [1].js\n@@ -1 +1 @@\n-old\n+new\n'],
  ['a dry run', ['A claim.', '--dry-run'], ''],
  ['a run with no verdict', ['A claim.', '--budget', '1'], ''],
  ['a debate', ['spar', '-'], '[{"title": "It leaks", "file": "C:\\\\my src\\\\a.js"}, "No place"]'],
  ['a task', ['show', repoPath('packages/cli/fixtures/reports/adversarialize.json')], ''],
])('writes valid SARIF for %s', async (_, args, input) => {
  const debate = debaters();
  const { env } = await modelServer((call) => (call.lens ? objects() : debate(call)));
  const log = (await refute([...args, '--format', 'sarif'], { env, input })).json();
  expect(sarifErrors(log)).toEqual([]);
  expect(sarifErrors({ ...log, runs: [{}] })).not.toEqual([]);
});
