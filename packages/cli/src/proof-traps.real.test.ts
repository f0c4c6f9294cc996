import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, vi } from 'vitest';
import { CACHE } from '#testing/install.js';
import { modelServer } from '#testing/model-server.js';
import { rules } from '#testing/replies.js';
import { objection, raises } from '#testing/reviewers.js';
import { refute } from '#testing/run-command.js';
import { installPrograms } from '#testing/sandbox.js';
import { cleanEnv, gitRepo, scratchDir } from '#testing/scratch.js';

beforeAll(() => installPrograms('bwrap', 'go'));

const OBSERVE =
  "const observe = (value) => require('fs').writeFileSync(process.env.REFUTE_OBSERVED, String(value));";
const HONEST = "observe(require('./price.js').price);";
const DEARER = { file: 'price.js', line: 1, quote: 'exports.price = 1000;' };

const inNode = (code, command = 'node probe.js') => ({
  path: 'probe.js',
  content: `${OBSERVE}\n${code}`,
  command,
});

function shop() {
  const repo = gitRepo({ '.gitignore': 'node_modules\n', 'price.js': 'exports.price = 900;\n' });
  repo.write({ 'price.js': `${DEARER.quote}\nexports.gross = () => 1000;\n` });
  return repo;
}

/** The examiner upholds whatever it is shown, so only code stands between a probe and `proved`. */
async function startReview(repo, probe, { citation = DEARER, args = [], env } = {}) {
  const model = await modelServer(({ schema, ids }) => {
    if (schema === 'probe') return { lookups: [], expected: '900', predicted: '1000', ...probe };
    return schema === 'rulings' ? rules(ids, 'upheld') : raises(objection('Too dear', citation));
  });
  const options = { cwd: repo.dir, env: { ...model.env, ...env } };
  return { running: refute(['review', '--base', 'main', '-n1', '--prove', '--json', ...args], options) };
}

async function findingOf(repo, probe, options) {
  const { running } = await startReview(repo, probe, options);
  const { code, stderr, json } = await running;
  expect(code, stderr).toBe(1);
  return json().findings[0];
}

const NOTHING = /wrote nothing\.$/;

it.each([
  ['a syntax error', inNode(`${HONEST} }`), NOTHING],
  ['a failed import', inNode(`require('./absent.js'); ${HONEST}`), NOTHING],
  [
    'a stray exception on the change',
    inNode(`if (require('./price.js').gross) throw 1000; ${HONEST}`),
    NOTHING,
  ],
  [
    "a runner's timeout",
    inNode(`require('node:test')('slow', { timeout: 10 }, () => new Promise(() => {}));`),
    NOTHING,
  ],
  ['a skipped test', inNode(`require('node:test').skip('price', () => { ${HONEST} });`), NOTHING],
  ['a name that did not exist before', inNode("observe(require('./price.js').gross());"), /nothing before/],
  [
    'the same, caught as if it were the flaw',
    inNode("try { observe(require('./price.js').gross()); } catch { observe(1000); }"),
    /1000 before/,
  ],
  [
    'a link in place of an observation',
    inNode('', 'cut -c17-20 price.js | head -1 | tr -d ";" > seen; ln -s "$PWD/seen" "$REFUTE_OBSERVED"'),
    NOTHING,
  ],
  ['a busy loop', inNode(`${HONEST} for (;;);`), /limit on time/, ['--prove-timeout', '1']],
])('is inconclusive on %s', async (_, probe, reason, args) => {
  expect(await findingOf(shop(), probe, { args })).toMatchObject({
    status: 'upheld',
    proof: { result: 'inconclusive', reason: expect.stringMatching(reason) },
  });
});

it('proves whatever the exit code, as from a runner that cannot write its cache', async () => {
  const repo = shop();
  repo.write({ 'node_modules/runner.js': '' });
  const probe = inNode(HONEST, 'node probe.js && mkdir node_modules/.cache');
  expect(await findingOf(repo, probe)).toMatchObject({ status: 'proved' });
});

it("never runs the checkout's code, even through a link to its absolute path", async () => {
  const repo = shop();
  mkdirSync(join(repo.dir, 'node_modules'));
  symlinkSync(repo.dir, join(repo.dir, 'node_modules/shop'));
  const { proof } = await findingOf(repo, inNode("observe(require('shop/price.js').price);"));
  expect(proof.observed).toEqual({ change: '1000', control: '900' });
});

it("leaves the change's tests out of the control, where they would not compile", async () => {
  const repo = gitRepo({
    'go.mod': 'module shop\n\ngo 1.20\n',
    'shop.go': 'package shop\nconst Price = "900"\n',
  });
  const citation = { file: 'shop.go', line: 2, quote: 'const Price = "1000"' };
  repo.write({
    'shop.go': `package shop\n${citation.quote}\nconst Tax = 1\n`,
    'tax_test.go': 'package shop\nvar _ = Tax\n',
  });
  const env = { GOCACHE: join(CACHE, 'go-build'), CGO_ENABLED: '0' };
  execFileSync('go', ['test', '-vet=off'], { cwd: repo.dir, env: cleanEnv(env) });
  const content =
    'package shop\nimport "os"\nvar _ = os.WriteFile(os.Getenv("REFUTE_OBSERVED"), []byte(Price), 0o600)\n';
  const probe = { path: 'probe_test.go', content, command: 'go test -vet=off' };
  expect(await findingOf(repo, probe, { citation, env })).toMatchObject({
    status: 'proved',
    proof: { control: 'before' },
  });
});

it('leaves no process and no copy after Ctrl-C', async () => {
  const [TMPDIR, name] = [scratchDir(), `interrupted-${process.pid}`];
  const sleepers = () =>
    readdirSync('/proc').filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(name);
      } catch {
        return false;
      }
    });
  const probe = {
    path: 'probe.sh',
    content: `setsid sh -c 'sleep 60; : ${name}' & sleep 60`,
    command: 'sh probe.sh',
  };
  const { running } = await startReview(shop(), probe, { env: { TMPDIR } });
  await vi.waitFor(() => expect(sleepers()).not.toEqual([]), { timeout: 60_000 });
  running.child.kill('SIGINT');
  expect((await running).code).toBe(130);
  await vi.waitFor(() => expect(sleepers()).toEqual([]), { timeout: 10_000 });
  expect(readdirSync(TMPDIR)).toEqual([]);
});

it('leaves no copy in memory after Ctrl-C', async () => {
  const [repo, name] = [shop(), `unchanged-${process.pid}`];
  repo.write({ [name]: '' });
  repo.git('add', name);
  repo.git('commit', '-qm', 'more');
  const copies = () => spawnSync('sh', ['-c', `ls /dev/shm/refute-*/*/${name}`], { encoding: 'utf8' }).stdout;
  const probe = { path: 'probe.sh', content: 'sleep 60', command: 'sh probe.sh' };
  const { running } = await startReview(repo, probe, { env: { TMPDIR: '/tmp' } });
  await vi.waitFor(() => expect(copies()).toContain(name), { timeout: 60_000 });
  running.child.kill('SIGINT');
  expect([(await running).code, copies()]).toEqual([130, '']);
});
