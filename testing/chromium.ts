import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { withLock } from './lock.js';
import { cleanEnv } from './scratch.js';

const run = promisify(execFile);

function findChromium() {
  const { PATH, CHROMIUM_PATH } = process.env;
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  return CHROMIUM_PATH || onPath.find(existsSync);
}

/** Installs Debian's Chromium if there is none, which takes root. Call it in `beforeAll`. */
export const installChromium = () => withLock('apt', installIfMissing);

async function installIfMissing() {
  if (findChromium()) return;
  if (process.getuid?.() !== 0) throw new Error('Put chromium on PATH, or name it in CHROMIUM_PATH.');
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }, maxBuffer: 2 ** 26 };
  await run('apt-get', ['update'], options);
  await run('apt-get', ['install', '-y', '--no-install-recommends', 'chromium', 'fonts-liberation'], options);
}

/**
 * A Playwright page in headless Chromium, showing `url` until the test ends. `requests` lists every address
 * that it asked for, and `problems` its errors. `options` are those of `browser.newPage`.
 */
export async function openPage(url, options = {}) {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    env: cleanEnv(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage(options);
  const requests = [];
  const problems = [];
  page.on('request', (request) => requests.push(request.url()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  await page.goto(url);
  return { page, requests, problems };
}
