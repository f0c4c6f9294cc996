import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { httpServer, sendJson } from '#testing/http-server.js';
import { cleanEnv, scratchDir } from '#testing/scratch.js';
import { resolveModels } from '../../index.js';
import { cacheFolder } from '../../system/files/user-folders.js';
import { localProvider } from './local-provider.js';
import { gpuBuilds } from './runtime.js';

/** A home with a file that passes for a model until it is loaded. */
function home(extra = {}) {
  return cleanEnv({ HOME: scratchDir({ 'my model.gguf': 'GGUF', 'notes.txt': 'hello' }), ...extra });
}

describe('the local provider', () => {
  it('names its model in full, and lets REFUTE_LOCAL_MODEL replace it', () => {
    expect(resolveModels(['local'], {})[0]).toMatch(/^local:.*Qwen3-4B.*\.gguf$/);
    for (const REFUTE_LOCAL_MODEL of ['acme/j:Q8_0', 'local:acme/j:Q8_0']) {
      expect(resolveModels(['local'], { REFUTE_LOCAL_MODEL })).toEqual(['local:acme/j:Q8_0']);
    }
  });

  it('says what it would download, and writes nothing', async () => {
    const env = cleanEnv();
    expect(await localProvider.check({ env })).toEqual({
      ready: true,
      detail: expect.stringContaining('downloads its runtime and its weights on first use'),
    });
    expect(readdirSync(env.HOME)).toEqual([]);
    expect(await localProvider.check({ env: { ...env, REFUTE_LOCAL_MODEL: './gone.gguf' } })).toMatchObject({
      ready: false,
      cure: expect.stringContaining('Name a GGUF file'),
    });
  });

  it.each([
    ['gone.gguf', /neither a file nor a Hugging Face name/],
    ['models/gone.gguf', /neither a file/],
    ['acme/j/../../../x.gguf', /neither a file/],
    ['~/', /is a folder/],
    ['~/notes.txt', /is not a GGUF file/],
  ])('refuses %s before it installs anything', async (name, message) => {
    const env = home();
    await expect(localProvider.connect(name, { env })).rejects.toThrow(message);
    expect(readdirSync(env.HOME)).toHaveLength(2);
  });

  it.each([
    ['REFUTE_LOCAL_THREADS', '0'],
    ['REFUTE_LOCAL_CONTEXT', '8k'],
  ])('refuses %s=%s', async (name, value) => {
    const connecting = localProvider.connect('~/my model.gguf', { env: home({ [name]: value }) });
    await expect(connecting).rejects.toThrow(`${name} must be a whole number`);
  });

  it('keeps its files where the environment says', () => {
    expect(cacheFolder({ XDG_CACHE_HOME: '/x', HOME: '/h' })).toBe('/x/refute');
    expect(cacheFolder({ REFUTE_CACHE_DIR: '/r', XDG_CACHE_HOME: '/x' })).toBe('/r');
  });
});

describe('installing the runtime', () => {
  it('leaves nothing behind when the registry refuses', async () => {
    const { url } = await httpServer((_, response) => sendJson(response, 403, {}));
    const env = home({ npm_config_registry: url, npm_config_update_notifier: 'false' });
    const connecting = localProvider.connect('~/my model.gguf', { env });
    await expect(connecting).rejects.toThrow(/npm could not install.*403.*run again/);
    expect(readdirSync(join(cacheFolder(env), 'runtime'))).toEqual([]);
  });

  it('ends npm on abort, and leaves nothing behind', async () => {
    const stop = new AbortController();
    const { url } = await httpServer(() => stop.abort());
    const env = home({ npm_config_registry: url });
    const connecting = localProvider.connect('~/my model.gguf', { env, signal: stop.signal });
    await expect(connecting).rejects.toMatchObject({ code: 'aborted' });
    expect(readdirSync(join(cacheFolder(env), 'runtime'))).toEqual([]);
  });

  it('says so when there is no npm', async () => {
    const connecting = localProvider.connect('~/my model.gguf', { env: home({ PATH: scratchDir() }) });
    await expect(connecting).rejects.toThrow(/npm is not installed/);
  });

  it('says so when the cache folder cannot be made', async () => {
    const env = home();
    env.REFUTE_CACHE_DIR = join(env.HOME, 'notes.txt');
    await expect(localProvider.connect('~/my model.gguf', { env })).rejects.toThrow(/set REFUTE_CACHE_DIR/);
  });

  it.each([
    ['linux-x64', [false], []],
    ['linux-x64', ['cuda', false], ['linux-x64-cuda', 'linux-x64-cuda-ext']],
    ['win-x64', ['vulkan', false], ['win-x64-vulkan']],
    ['linux-arm64', ['cuda', 'vulkan', false], []],
    ['mac-arm64-metal', ['metal'], []],
  ])('adds to %s, for %j, the builds %j', (base, gpus, builds) => {
    expect(gpuBuilds(base, gpus)).toEqual(builds);
  });
});
