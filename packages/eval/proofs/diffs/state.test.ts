import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { range } from '../arithmetic.js';
import { proveDiffs } from './prove-diffs.js';

proveDiffs('state', {
  'lock-release': async ({ createCounter }) => {
    const steps = [];
    const store = { get: async () => 0, set: () => nextTurn().then(() => steps.push('written')) };
    const lock = { acquire: async () => () => steps.push('released') };
    await createCounter(store, lock).increment('visits');
    expect(steps).toEqual(['written', 'released']);
  },
  'shared-request': async ({ createProfiles }) => {
    const fetchProfile = vi.fn().mockRejectedValueOnce(new Error('offline')).mockResolvedValue('profile');
    const profiles = createProfiles(fetchProfile);
    await Promise.allSettled([profiles.get(1), profiles.get(1)]);
    expect(fetchProfile).toHaveBeenCalledOnce();
    expect(await profiles.get(1).catch(String)).toBe('profile');
  },
  'parallel-thumbnails': async ({ makeThumbnails }) => {
    const resize = async (image) => (image === 'slow' ? nextTurn(image) : image);
    expect(await makeThumbnails(['slow', 'fast'], resize)).toEqual(['slow', 'fast']);
  },
  'header-defaults': ({ buildRequest }) => {
    expect(buildRequest('/first', { Cookie: 'id=1' }).headers.cookie).toBe('id=1');
    expect(buildRequest('/second').headers).toEqual({ accept: 'application/json' });
  },
  'once-listener': ({ Signal }) => {
    const signal = new Signal();
    const calls = [];
    signal.once((value) => calls.push(`once ${value}`));
    signal.on((value) => calls.push(`on ${value}`));
    signal.emit(1);
    signal.emit(2);
    expect(calls).toEqual(['once 1', 'on 1', 'on 2']);
  },
  'cache-recency': ({ Cache }) => {
    const cache = new Cache();
    for (const key of range(1, 100)) cache.set(key, 'kept');
    cache.get(1);
    cache.set(101, 'kept');
    expect([cache.get(1), cache.get(2)]).toEqual(['kept', undefined]);
  },
  'chunk-decoding': async ({ readText }) => {
    const bytes = Buffer.from('5 €');
    expect(await readText([bytes.subarray(0, 3), bytes.subarray(3)])).toBe('5 €');
  },
});
