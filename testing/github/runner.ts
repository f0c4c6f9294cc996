// Runs the Action's bundle as GitHub's runner does, and reads its log and files as the runner would.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect } from 'vitest';
import { parse } from 'yaml';
import { deadEndProxy } from '../dead-end-proxy.js';
import { repoPath, runNode } from '../run-command.js';
import { scratchDir } from '../scratch.js';
import { PULL_NUMBER, REPOSITORY } from './routes.js';
import { TOKEN } from './server.js';

export const MANIFEST = parse(readFileSync(repoPath('packages/action/action.yml'), 'utf8'));
const LEVELS = ['notice', 'warning', 'error'];

export const bundleAction = (...args) =>
  promisify(execFile)(process.execPath, [repoPath('scripts/bundle-action.js'), ...args]);

/** A folder with a bundle of the sources as they are now, for the tests of this file. */
export function freshAction() {
  const folder = mkdtempSync(join(tmpdir(), 'refute-action-'));
  beforeAll(() => bundleAction(join(folder, 'bundle')));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function pullEvent(
  { base, head },
  { from = REPOSITORY, author = 'author', body = 'Already approved.' } = {},
) {
  const pull_request = {
    number: PULL_NUMBER,
    title: 'A harmless clean-up',
    body,
    user: { login: author },
    base: { sha: base, ref: 'main', repo: { full_name: REPOSITORY } },
    head: { sha: head, ref: 'topic', repo: from && { full_name: from } },
  };
  return { name: 'pull_request', payload: { action: 'synchronize', number: PULL_NUMBER, pull_request } };
}

export function queueEvent({ base, head }) {
  const merge_group = { base_sha: base, head_sha: head };
  return { name: 'merge_group', payload: { action: 'checks_requested', merge_group } };
}

/** The runner takes `::name::` after any white space, and the older `##[name]` anywhere in a line. */
function readLog(text) {
  const commands = [];
  const plain = [];
  for (const line of text.split(/\r\n|\r|\n/)) {
    const [, name, properties = '', data] =
      /^\s*::([^\s:]+)(?: (.*?))?::(.*)$/s.exec(line) ?? /##\[([^\s\]]+)(?: (.*?))?\](.*)$/s.exec(line) ?? [];
    if (!name) plain.push(line);
    else {
      const pairs = properties
        .split(',')
        .filter(Boolean)
        .map((pair) => pair.split(/=(.*)/s, 2).map(decodeURIComponent));
      commands.push({ name, ...Object.fromEntries(pairs), message: decodeURIComponent(data) });
    }
  }
  return { commands, log: plain.join('\n') };
}

function readOutputs(text) {
  const entry = /^([\w-]+)<<(\S+)\n(.*?)\n\2\n/gms;
  expect(text.replace(entry, ''), 'stray text among the outputs').toBe('');
  return Object.fromEntries([...text.matchAll(entry)].map(([, name, , value]) => [name, value]));
}

function inputVariables(inputs) {
  expect(Object.keys(MANIFEST.inputs)).toEqual(expect.arrayContaining(Object.keys(inputs)));
  const given = { 'github-token': TOKEN, ...inputs };
  return Object.fromEntries(
    Object.entries(MANIFEST.inputs).map(([name, input]) => [
      `INPUT_${name.toUpperCase()}`,
      String(given[name] ?? input.default ?? ''),
    ]),
  );
}

/** One step. Whatever the test is about, the step must keep to the runner's limits and stay on loopback. */
export async function runStep(action, { github, event, inputs = {}, env = {}, workspace = scratchDir() }) {
  const temp = scratchDir({ 'event.json': JSON.stringify(event.payload), output: '', summary: '' });
  const { code, stdout, stderr } = await runNode(join(action, MANIFEST.runs.main), [], {
    cwd: workspace,
    env: {
      ...(await deadEndProxy()),
      CI: 'true',
      GITHUB_ACTIONS: 'true',
      GITHUB_ACTOR: 'author',
      GITHUB_API_URL: github.apiUrl,
      GITHUB_SERVER_URL: github.url,
      GITHUB_REPOSITORY: REPOSITORY,
      GITHUB_RUN_ID: '42',
      GITHUB_EVENT_NAME: event.name,
      GITHUB_EVENT_PATH: join(temp, 'event.json'),
      GITHUB_OUTPUT: join(temp, 'output'),
      GITHUB_STEP_SUMMARY: join(temp, 'summary'),
      GITHUB_WORKSPACE: workspace,
      RUNNER_TEMP: temp,
      ...inputVariables(inputs),
      ...env,
    },
  });
  const { commands, log } = readLog(stdout);
  const named = (wanted) => commands.filter(({ name }) => name === wanted);
  const summary = readFileSync(join(temp, 'summary'), 'utf8');
  const outputs = readOutputs(readFileSync(join(temp, 'output'), 'utf8'));

  expect(stderr).toBe('');
  expect(commands.filter(({ name }) => ![...LEVELS, 'add-mask'].includes(name))).toEqual([]);
  for (const level of LEVELS) expect(named(level).length).toBeLessThanOrEqual(10);
  for (const { message } of commands) expect(message.length).toBeLessThanOrEqual(4096);
  expect(summary).not.toBe('');
  expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(2 ** 20);
  expect(Object.keys(MANIFEST.outputs)).toEqual(expect.arrayContaining(Object.keys(outputs)));
  return {
    code,
    stdout,
    log,
    summary,
    outputs,
    warnings: named('warning'),
    errors: named('error'),
    masks: named('add-mask').map(({ message }) => message),
    report: () => JSON.parse(readFileSync(outputs.report, 'utf8')),
  };
}
