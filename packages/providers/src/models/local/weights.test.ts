import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { httpServer, sendJson } from '#testing/http-server.js';
import { scratchDir } from '#testing/scratch.js';
import { localProvider } from './local-provider.js';
import { modelSource } from './model-source.js';
import { fetchWeights } from './weights.js';

const gguf = (word) => Buffer.from(`GGUF${Array.from({ length: 40_000 }, (_, at) => word + at).join()}`);
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const FILE = 'acme/judge-GGUF/judge-Q4_K_M.gguf';

/** A hub that, like Hugging Face, redirects to a second server for content. `serve` replaces that server's answer. */
async function hub(files) {
  const state = { files, serve: undefined };
  const storage = await httpServer(({ url, headers }, response) => {
    const bytes = files[url.slice(1)];
    if (state.serve) return state.serve(response, bytes);
    const from = Number(/^bytes=(\d+)-$/.exec(headers.range)?.[1] ?? 0);
    response.writeHead(from ? 206 : 200).end(bytes.subarray(from));
  });
  const front = await httpServer(({ url }, response) => {
    const listed = /^\/api\/models\/(.+)\/tree\/main\?recursive=true$/.exec(url)?.[1];
    const inside = Object.keys(files).filter((key) => key.startsWith(`${listed}/`));
    const entries = inside.map((key) => ({ type: 'file', path: key.slice(listed.length + 1) }));
    if (entries.length > 0) return sendJson(response, 200, entries);
    const key = url.slice(1).replace('/resolve/main', '');
    if (!files[key]) return sendJson(response, 404, { error: 'Entry not found' });
    const linked = { 'x-linked-etag': `"${sha256(files[key])}"`, 'x-linked-size': files[key].length };
    response.writeHead(302, { location: `${storage.url}/${key}`, ...linked }).end();
  });
  const progress = [];
  const env = { HF_ENDPOINT: front.url, REFUTE_CACHE_DIR: scratchDir() };
  const settings = { env, onProgress: (step) => progress.push(step) };
  const get = (name, more) => fetchWeights(modelSource(name, env), { ...settings, ...more });
  return Object.assign(state, { front, storage, env, progress, get });
}

const cutAt = (length) => (response, bytes) => {
  response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, length));
  setTimeout(() => response.socket?.end(), 300);
};

describe('downloading weights', () => {
  it('fetches the default model with progress, and then needs no server', async () => {
    const name = localProvider.defaultModel({});
    const { get, progress, front, env } = await hub({ [name]: gguf('a') });
    const path = await get(name);
    expect(readFileSync(path).equals(gguf('a'))).toBe(true);
    expect(front.requests[0].url).toBe(
      '/unsloth/Qwen3-4B-Instruct-2507-GGUF/resolve/main/Qwen3-4B-Instruct-2507-Q4_K_M.gguf',
    );
    const totalBytes = gguf('a').length;
    expect(progress[0]).toMatchObject({ doneBytes: 0, totalBytes, finished: false });
    expect(progress.at(-1)).toMatchObject({ doneBytes: totalBytes, totalBytes, finished: true });

    front.requests.length = 0;
    expect(await get(name)).toBe(path);
    expect((await localProvider.check({ env })).detail).toMatch(/downloads its runtime on first use/);
    expect(front.requests).toEqual([]);
  });

  it('goes on from where a broken download stopped', async () => {
    const server = await hub({ [FILE]: gguf('a') });
    server.serve = cutAt(1000);
    await expect(server.get(FILE)).rejects.toThrow(/broke off\. Run again/);
    const { doneBytes } = server.progress.at(-1);
    expect(doneBytes).toBeGreaterThan(0);
    server.serve = undefined;
    const path = await server.get(FILE);
    expect(server.storage.requests.at(-1).headers.range).toBe(`bytes=${doneBytes}-`);
    expect(readFileSync(path).equals(gguf('a'))).toBe(true);
    expect(readdirSync(dirname(path))).toEqual([basename(path)]);
  });

  it.each([
    ['the server ignores the range', (server) => (server.serve = (response, bytes) => response.end(bytes))],
    ['the file has changed since', (server) => (server.files[FILE] = gguf('b'))],
  ])('starts again when %s', async (_, change) => {
    const server = await hub({ [FILE]: gguf('a') });
    server.serve = cutAt(1000);
    await expect(server.get(FILE)).rejects.toThrow(/broke off/);
    server.serve = undefined;
    change(server);
    expect(readFileSync(await server.get(FILE)).equals(server.files[FILE])).toBe(true);
  });

  it('stops on abort', async () => {
    const server = await hub({ [FILE]: gguf('a') });
    const stop = new AbortController();
    server.serve = (response, bytes) => response.write(bytes.subarray(0, 1000), () => stop.abort());
    const connecting = localProvider.connect(FILE, { env: server.env, signal: stop.signal });
    await expect(connecting).rejects.toMatchObject({ code: 'aborted' });
  });

  it('gives runs that start at once the same whole file', async () => {
    const { get } = await hub({ [FILE]: gguf('a') });
    const paths = await Promise.all([get(FILE), get(FILE), get(FILE)]);
    expect(new Set(paths).size).toBe(1);
    expect(readFileSync(paths[0]).equals(gguf('a'))).toBe(true);
  });

  it('deletes what does not match the checksum', async () => {
    const server = await hub({ [FILE]: gguf('a') });
    server.serve = (response) => response.end(gguf('b'));
    await expect(server.get(FILE)).rejects.toThrow(/arrived damaged/);
    server.serve = undefined;
    expect(readFileSync(await server.get(FILE)).equals(gguf('a'))).toBe(true);
  });

  it('does not keep a sign-in page as weights', async () => {
    const { url } = await httpServer((_, response) => response.end('<html>Sign in</html>'));
    const env = { HF_ENDPOINT: url, REFUTE_CACHE_DIR: scratchDir() };
    await expect(localProvider.connect(FILE, { env })).rejects.toThrow(/arrived damaged/);
    expect(readdirSync(join(env.REFUTE_CACHE_DIR, 'models', dirname(FILE)))).toEqual([]);
  });

  it('sends HF_TOKEN to the hub and not to its storage', async () => {
    const { get, env, front, storage } = await hub({ [FILE]: gguf('a') });
    await get(FILE, { env: { ...env, HF_TOKEN: 'hf_test' } });
    expect(front.requests.map(({ headers }) => headers.authorization)).toEqual(
      Array(2).fill('Bearer hf_test'),
    );
    expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it.each([
    [403, /refused with HTTP 403.*HF_TOKEN.*HF_ENDPOINT.*local:FILE/],
    [404, /HTTP 404\. Check the name/],
    [503, /HTTP 503\. Run again later/],
  ])('names the cure when the hub answers %i', async (status, message) => {
    const { url } = await httpServer((_, response) => sendJson(response, status, {}));
    const env = { HF_ENDPOINT: url, REFUTE_CACHE_DIR: scratchDir() };
    await expect(localProvider.connect('', { env })).rejects.toMatchObject({
      code: 'model',
      message: expect.stringMatching(message),
    });
  });
});

describe('choosing a file', () => {
  const names = [
    'j-Q8_0',
    'j-Q4_K_M',
    'j-BF16',
    'j-F16',
    'mmproj-F16',
    'big/j-Q6_K-00001-of-00002',
    'big/j-Q6_K-00002-of-00002',
  ];
  const files = Object.fromEntries(names.map((name) => [`acme/j/${name}.gguf`, gguf(name)]));

  it.each([
    ['acme/j', 'j-Q4_K_M'],
    ['acme/j:q8_0', 'j-Q8_0'],
    ['hf:acme/j:F16', 'j-F16'],
    ['hf.co/acme/j:BF16', 'j-BF16'],
    ['acme/j/j-Q8_0.gguf', 'j-Q8_0'],
    ['https://huggingface.co/acme/j/blob/main/j-Q8_0.gguf', 'j-Q8_0'],
  ])('takes %s for %s, and remembers it', async (name, file) => {
    const { get, front } = await hub(files);
    const path = await get(name);
    expect(readFileSync(path).equals(gguf(file))).toBe(true);
    front.requests.length = 0;
    expect(await get(name)).toBe(path);
    expect(front.requests).toEqual([]);
  });

  it('fetches every part of a split model', async () => {
    const path = await (await hub(files)).get('acme/j:Q6_K');
    expect(basename(path)).toBe('j-Q6_K-00001-of-00002.gguf');
    expect(readdirSync(dirname(path))).toHaveLength(2);
  });

  it("takes a repository's only model, also when the hub has lost it", async () => {
    const server = await hub({ 'acme/j/only.gguf': gguf('a') });
    const path = await server.get('acme/j');
    delete server.files['acme/j/only.gguf'];
    expect(await server.get('acme/j')).toBe(path);
  });

  it('says what a repository has instead', async () => {
    const { get } = await hub({ ...files, 'acme/raw/model.safetensors': gguf('a') });
    await expect(get('acme/j:Q2_K')).rejects.toThrow(/has no Q2_K file.*j-Q8_0\.gguf/);
    await expect(get('acme/raw')).rejects.toThrow(/holds no GGUF file/);
  });
});
