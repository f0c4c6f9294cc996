// Real parts for the real tier of tests. Each is fetched once, into a cache outside the repository.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { CHECKPOINT_FILES, convertToGguf } from './convert-to-gguf.js';
import { CACHE, condaPrograms } from './install.js';
import { withLock } from './lock.js';

const { HF_ENDPOINT } = process.env;
const HUB = HF_ENDPOINT || 'https://huggingface.co';
const SMALLEST = 'SmolLM2-135M-Instruct';
const LLAMA_CPP = 'llama.cpp=9222=cpu*';
const OLLAMA = 'ollama=0.24.0=cpu*';
const DOWNLOAD_VARIABLE =
  /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(https?|no)_proxy|npm_config_registry)$/i;

/** What `local:` needs in a clean environment: the means to download, and a cache that outlives the test. */
export function localEnv() {
  const passed = Object.entries(process.env).filter(([name]) => DOWNLOAD_VARIABLE.test(name));
  return { ...Object.fromEntries(passed), PATH: process.env.PATH, REFUTE_CACHE_DIR: join(CACHE, 'local') };
}

/** Whether a vote came back in the schema's shape. The smallest model often contradicts itself inside it. */
export const fitsSchema = (vote) => vote.status !== 'error' || /"refuted": \w+ contradicts/.test(vote.error);

/** The path of SmolLM2-135M-Instruct as GGUF, converted from its publisher's checkpoint. */
export const smallestModel = (): Promise<string> => withLock(SMALLEST, convertOnce);

async function convertOnce(): Promise<string> {
  const path = join(CACHE, `${SMALLEST}-BF16.gguf`);
  if (existsSync(path)) return path;
  mkdirSync(CACHE, { recursive: true });
  const staging = mkdtempSync(join(CACHE, 'converting-'));
  try {
    for (const file of CHECKPOINT_FILES) {
      const response = await fetch(`${HUB}/HuggingFaceTB/${SMALLEST}/resolve/main/${file}`);
      if (!response.ok) throw new Error(`Could not download ${response.url}: HTTP ${response.status}.`);
      await writeFile(join(staging, file), response.body);
    }
    convertToGguf(staging, SMALLEST, join(staging, 'model.gguf'));
    renameSync(join(staging, 'model.gguf'), path);
    return path;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** conda-forge's llama-server on loopback, ready to answer. Call `stop` when done. */
export async function llamaServer(gguf, extraArguments = []) {
  const program = join(await condaPrograms('llama.cpp', [LLAMA_CPP]), 'llama-server');
  const port = await freePort();
  const place = ['--model', gguf, '--host', '127.0.0.1', '--port', String(port)];
  // One thread: more of them crawl when the machine is busy.
  const size = ['--ctx-size', '4096', '--parallel', '1', '--threads', '1'];
  const child = spawn(program, [...place, ...size, ...extraArguments], {
    env: { PATH: process.env.PATH, HOME: CACHE },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  child.stderr.on('data', (chunk) => {
    log = (log + chunk).slice(-2000);
  });
  const closed = once(child, 'close');
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`llama-server did not start:\n${log}`);
    await sleep(100);
  }
  const stop = async () => {
    child.kill('SIGKILL');
    await closed;
  };
  return { url, baseUrl: `${url}/v1`, stop };
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** conda-forge's Ollama on loopback, serving `gguf` as the model `name`. Call `stop` when done. */
export async function ollamaServer(gguf, name) {
  const program = join(await condaPrograms('ollama', [OLLAMA]), 'ollama');
  const host = `127.0.0.1:${await freePort()}`;
  const home = join(CACHE, 'ollama-home');
  mkdirSync(home, { recursive: true });
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' };
  const child = spawn(program, ['serve'], { env, stdio: 'ignore' });
  const closed = once(child, 'close');
  // Asked to end, it ends the process that runs the model too.
  const stop = async () => {
    child.kill();
    await closed;
  };
  try {
    while (!(await fetch(`http://${host}`).catch(() => undefined))?.ok) {
      if (child.exitCode !== null || child.signalCode) throw new Error('Ollama did not start.');
      await sleep(100);
    }
    // One thread, as for llama-server, and greedy, so that every run gets the same replies.
    await writeFile(
      join(home, 'Modelfile'),
      `FROM ${gguf}\nPARAMETER num_thread 1\nPARAMETER temperature 0\n`,
    );
    await promisify(execFile)(program, ['create', name], { env, cwd: home });
  } catch (error) {
    await stop();
    throw error;
  }
  return { env: { OLLAMA_HOST: host }, stop };
}
