import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fakeAgents } from '#testing/fake-agents.js';
import { httpServer, sendJson } from '#testing/http-server.js';
import { holds } from '#testing/replies.js';
import { gitRepo } from '#testing/scratch.js';
import { inTerminal, refuteCommand } from '#testing/terminal.js';

async function withNoModel() {
  const notOllama = await httpServer((_, response) => sendJson(response, 404, {}));
  const { env } = fakeAgents({ claude: { code: `answer(JSON.stringify(${JSON.stringify(holds())}))` } });
  const terminal = inTerminal(`PATH=${env.PATH} ${refuteCommand(['A claim.', '-n', '1'])}`, {
    env: { OLLAMA_HOST: notOllama.url },
  });
  await terminal.shows(/1 +claude/, /2 +local/, /Type a number/);
  return terminal;
}

it('offers the models that are ready when none is set, and runs on the one picked', async () => {
  const terminal = await withNoModel();
  terminal.type('1\r');
  expect(await terminal.exited).toBe(0);
  expect(terminal.history()).toMatch(/REFUTE_MODEL=claude.*SURVIVED/s);
});

it('checks nothing when none is picked', async () => {
  const terminal = await withNoModel();
  terminal.type('\r');
  expect(await terminal.exited).toBe(2);
});

it('asks what init should add', async () => {
  const { dir } = gitRepo({});
  const terminal = inTerminal(refuteCommand(['init']), { cwd: dir });
  for (const [question, answer] of [
    [/pre-push/, 'n'],
    [/workflow/, 'y'],
    [/when it stops/, ''],
  ]) {
    await terminal.shows(question);
    terminal.type(`${answer}\r`);
  }
  expect(await terminal.exited).toBe(0);
  const paths = ['.git/hooks/pre-push', '.github/workflows/refute.yml', '.claude'];
  expect(paths.map((path) => existsSync(join(dir, path)))).toEqual([false, true, false]);
});
