import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from './scratch.js';

const PRELUDE = `#!${process.execPath}
const fs = require('node:fs');
const args = process.argv.slice(2);
const name = require('node:path').basename(__filename);
const print = (...values) => values.forEach((value) => console.log(JSON.stringify(value)));
const answer = (text) =>
  name === 'claude' ? print({ result: text }) : print({ type: 'item.completed', item: { type: 'agent_message', text } });
const status = args.includes('status');
const input = status ? '' : fs.readFileSync(0, 'utf8');
const run = { name, args, input, env: process.env, cwd: process.cwd(), files: fs.readdirSync('.') };
fs.appendFileSync(__dirname + '/runs.jsonl', JSON.stringify(run) + '\\n');
`;
const STATUS = {
  claude: (loggedIn) => `print({ loggedIn: ${!!loggedIn} }); process.exitCode = ${loggedIn ? 0 : 1};`,
  codex: (loggedIn) =>
    loggedIn
      ? `console.error('Logged in using ChatGPT');`
      : `console.error('Not logged in'); process.exitCode = 1;`,
};

/**
 * Stand-ins for `claude` and `codex`, alone on the PATH of `env`. Each is `{ loggedIn, code }`, where `code` is
 * JavaScript that runs once standard input has ended, and may call `answer(text)` or `print(...events)`.
 */
export function fakeAgents(programs) {
  const files = Object.entries(programs).map(([name, { loggedIn = true, code = `answer('{}')` }]) => [
    name,
    `${PRELUDE}if (status) { ${STATUS[name](loggedIn)} } else { ${code} }`,
  ]);
  const dir = scratchDir(Object.fromEntries(files));
  for (const [name] of files) chmodSync(join(dir, name), 0o755);
  const log = join(dir, 'runs.jsonl');
  const runs = () =>
    (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []).map((line) => JSON.parse(line));
  return { env: { PATH: dir, HOME: scratchDir() }, runs };
}

/** JavaScript that never ends, with a child in its process group and one outside; `pids()` lists all three. */
export function hangingFamily() {
  const file = join(scratchDir(), 'pids.json');
  const idle = `process.on('SIGTERM', () => {}); setTimeout(() => {}, 120000);`;
  const code = `${idle}
    const start = (detached) =>
      require('node:child_process').spawn(process.execPath, ['-e', ${JSON.stringify(idle)}], { detached, stdio: 'inherit' }).pid;
    require('node:fs').writeFileSync(${JSON.stringify(file)}, JSON.stringify([process.pid, start(false), start(true)]));`;
  return { code, pids: () => JSON.parse(readFileSync(file, 'utf8')) };
}

/** False for a zombie too, which a container may never reap. */
export function isRunning(pid) {
  try {
    if (process.platform === 'linux')
      return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z');
  } catch {
    return false;
  }
}
