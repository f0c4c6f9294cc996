import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { httpServer } from '#testing/http-server.js';
import { installPrograms } from '#testing/sandbox.js';
import { cleanEnv, gitRepo, scratchDir } from '#testing/scratch.js';
import { checkSandbox, readChange, withSandbox } from '../../index.js';

const CHANGE = { kind: 'change' };
const BEFORE = { kind: 'before' };
const shell = (content) => ({ path: 'new/probe.sh', content, command: 'sh new/probe.sh' });
const observing = (line) => shell(`(${line}) > "$REFUTE_OBSERVED" 2>/dev/null`);

beforeAll(() => installPrograms('bwrap'));

/** Stands in for a bubblewrap from before overlays, such as Ubuntu 24.04's. */
function withoutOverlays() {
  const real = execFileSync('sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).trim();
  const dir = scratchDir();
  const script = `#!/bin/sh\ncase "$*" in *--tmp-overlay*) exit 1;; esac\nexec ${real} "$@"\n`;
  writeFileSync(join(dir, 'bwrap'), script, { mode: 0o755 });
  return { PATH: `${dir}:${process.env.PATH}` };
}

function shop() {
  const repo = gitRepo({
    'price.txt': '900\n',
    '.gitignore': '.env\nnode_modules\nnotes\n',
    'tracked.pem': 'key',
  });
  repo.write({
    'price.txt': '1000\n',
    '.env': 'K=1',
    notes: 'private',
    'node_modules/lib/index.js': 'installed',
  });
  return repo;
}

describe.each([
  ['with overlays', () => ({})],
  ['without overlays', withoutOverlays],
])('%s', (_, variables) => {
  async function inSandbox(repo, use, { env: extra, ...options } = {}) {
    const env = cleanEnv({ ...variables(), ...extra });
    const { root, writeFiles } = await readChange({ kind: 'base', base: 'main' }, { cwd: repo.dir, env });
    return withSandbox({ root, writeFiles, env, ...options }, (sandbox) =>
      use((probe, side = CHANGE, more = {}) => sandbox.run(probe, side, more), sandbox),
    );
  }

  it('is ready', async () => {
    expect(await checkSandbox(cleanEnv(variables()))).toMatchObject({ ready: true });
  });

  it('runs a probe on each side, in a fresh copy each time', async () => {
    await inSandbox(shop(), async (run, { description }) => {
      const probe = shell(
        'cat price.txt >> "$REFUTE_OBSERVED"; echo spoilt > price.txt; echo out; echo err >&2',
      );
      expect(await run(probe)).toEqual({ observed: '1000\n', output: 'out\nerr' });
      const fix = { kind: 'fix', fix: { file: 'price.txt', line: 1, endLine: 1, text: '950' } };
      const observed = [];
      for (const side of [BEFORE, fix, CHANGE]) observed.push((await run(probe, side)).observed);
      expect(observed).toEqual(['900\n', '950\n', '1000\n']);
      expect(description).toMatch(/node v\d+.*read-only: node_modules/s);
    });
  });

  it('gives each side its own files, through additions, removals, renames and changes of kind', async () => {
    const repo = gitRepo({ 'src/same': 's', 'src/old': 'moved\n', 'gone/a': 'a', swap: 'file' });
    repo.git('mv', 'src/old', 'src/renamed');
    repo.git('rm', '-qr', 'gone', 'swap');
    repo.write({ 'added/b': 'b', 'swap/c': 'c' });
    const probe = { path: '.probe', content: '', command: 'echo * */* > "$REFUTE_OBSERVED"' };
    const both = async (run) => [(await run(probe)).observed, (await run(probe, BEFORE)).observed];
    expect(await inSandbox(repo, both)).toEqual([
      'added src swap added/b src/renamed src/same swap/c\n',
      'gone src swap gone/a src/old src/same\n',
    ]);
  });

  it.each([
    ['in memory', 1, /^\/dev\/shm\//],
    ['on disk, if it is too large for memory', 0, /^\/tmp\//],
  ])('keeps the copy %s, and removes it', async (_where, share, place) => {
    const [repo, env, folders] = [gitRepo({ same: 'whole' }), cleanEnv(variables()), []];
    vi.stubEnv('TMPDIR', '/tmp');
    onTestFinished(() => vi.unstubAllEnvs());
    const change = await readChange({ kind: 'base', base: 'main' }, { cwd: repo.dir, env });
    const writeFiles = (side, dir, part, room) => {
      if (part === 'unchanged') folders.push(dir);
      return change.writeFiles(side, dir, part, room && room * share);
    };
    const { observed } = await withSandbox({ root: repo.dir, writeFiles, env }, (sandbox) =>
      sandbox.run(observing('cat same'), CHANGE, {}),
    );
    expect([observed, folders.at(-1)]).toEqual(['whole', expect.stringMatching(place)]);
    expect(folders.map(dirname).filter(existsSync)).toEqual([]);
  });

  it("reaches no server of the test's", async () => {
    const requests = [];
    const { url } = await httpServer((request, response) => response.end(String(requests.push(request.url))));
    const code = `fetch('${url}').then(() => 'reached', (error) => error.cause.code).then(console.log)`;
    const { observed } = await inSandbox(shop(), (run) => run(observing(`node -e "${code}"`)));
    expect([observed, requests]).toEqual(['ECONNREFUSED\n', []]);
  });

  it('reads no home folder, key, secret file or ignored file, but the dependencies', async () => {
    const HOME = scratchDir({ '.ssh/id_rsa': 'key', diary: 'private' });
    const repo = shop();
    symlinkSync(join(HOME, 'diary'), join(repo.dir, 'link'));
    const files = `${HOME}/diary ~/.ssh/id_rsa link .env notes tracked.pem .git/HEAD node_modules/lib/index.js`;
    const probe = observing(`cat ${files}; env | grep hunter2; grep -a hunter2 /proc/[0-9]*/environ`);
    const env = { HOME, OPENAI_API_KEY: 'hunter2', PLAIN: 'hunter2' };
    expect((await inSandbox(repo, (run) => run(probe), { env })).observed).toBe('installed');
  });

  it("writes nowhere but in its copy, and leaves the user's files the same to the byte", async () => {
    const [repo, outside] = [shop(), scratchDir({ tool: 'mounted' })];
    const digest = () =>
      String(execFileSync('sh', ['-c', 'find . -type f | sort | xargs sha1sum'], { cwd: repo.dir }));
    const before = digest();
    const places = `/refute-test /usr/refute-test /dev/refute-test node_modules/x ${outside}/x ${repo.dir}/x`;
    const probe = observing(
      `cat ${outside}/tool; for f in ${places}; do touch $f && echo " $f"; done; rm price.txt`,
    );
    const { observed } = await inSandbox(repo, (run) => run(probe), { mounts: [outside] });
    expect(observed).toBe(`mounted ${repo.dir}/x\n`);
    expect([digest(), readdirSync(outside)]).toEqual([before, ['tool']]);
  });

  it("mounts no dependency through one of the change's links", async () => {
    const [repo, outside] = [gitRepo({ '.gitignore': 'node_modules\n' }), scratchDir()];
    symlinkSync(outside, join(repo.dir, 'app'));
    repo.commit();
    repo.git('rm', '-q', 'app');
    repo.write({ 'app/index.js': '', 'app/node_modules/lib.js': 'installed' });
    const probe = observing('cat app/node_modules/lib.js');
    const both = async (run) => [(await run(probe)).observed, (await run(probe, BEFORE)).observed];
    expect(await inSandbox(repo, both)).toEqual(['installed', '']);
    expect(readdirSync(outside)).toEqual([]);
  });

  it('observes nothing from a crash, a run of nothing, a link or a pipe, whatever the exit code', async () => {
    await inSandbox(shop(), async (run) => {
      for (const line of [
        'node -e "require(`./x`)"',
        'true',
        'ln -s "$PWD/price.txt" "$REFUTE_OBSERVED"',
        'mkfifo "$REFUTE_OBSERVED"',
      ])
        expect((await run(shell(line))).observed, line).toBeNull();
      expect((await run(shell('echo seen > "$REFUTE_OBSERVED"; exit 1'))).observed).toBe('seen\n');
    });
  });

  it.each([
    ['time', 'while :; do :; done', { timeoutMs: 500 }],
    [
      'memory',
      'node -e "globalThis.x = Buffer.alloc(2e8, 1); setTimeout(() => {}, 3e4)"',
      { limits: { memory: 1e8 } },
    ],
    ['processes', 'for i in $(seq 40); do sleep 30 & done; wait', { limits: { processes: 20 } }],
    ['disk', 'head -c 6000000 /dev/zero | tee a > /tmp/b; sleep 30', { limits: { disk: 1e7 } }],
    ['output', 'yes', {}],
    ['output', 'seq 100000 > "$REFUTE_OBSERVED"', {}],
  ])('stops at the limit on %s, and drops what was observed', async (limit, line, options) => {
    const probe = shell(`echo 1000 > "$REFUTE_OBSERVED"; ${line}`);
    expect(await inSandbox(shop(), (run) => run(probe), options)).toMatchObject({ limit, observed: null });
  });

  it('leaves no process and no copy when it is stopped', async () => {
    const [repo, temporary, stop] = [shop(), scratchDir(), new AbortController()];
    const name = `sleeper-${process.pid}`;
    const sleepers = () =>
      readdirSync('/proc').filter((pid) => {
        try {
          return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(name);
        } catch {
          return false;
        }
      });
    const env = cleanEnv(variables());
    vi.stubEnv('TMPDIR', temporary);
    onTestFinished(() => vi.unstubAllEnvs());
    const probe = shell(`setsid sh -c 'sleep 60; : ${name}' & sleep 60`);
    const running = withSandbox({ root: repo.dir, env }, (sandbox) => sandbox.run(probe, CHANGE, stop));
    await vi.waitFor(() => expect(sleepers()).not.toEqual([]), { timeout: 30_000 });
    expect(readdirSync(temporary)).toHaveLength(1);
    stop.abort();
    await expect(running).rejects.toMatchObject({ code: 'aborted' });
    await vi.waitFor(() => expect(sleepers()).toEqual([]), { timeout: 30_000 });
    expect([readdirSync(temporary), existsSync(join(repo.dir, 'new'))]).toEqual([[], false]);
  });
});
