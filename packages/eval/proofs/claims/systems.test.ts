import { BlockList } from 'node:net';
import { gitRepo } from '#testing/scratch.js';
import { about, binomial, range, same, sequences, share, solve, sum } from '../arithmetic.js';
import { proveClaims } from './prove-claims.js';

/** Whether each read hits, in a cache that evicts by `policy`. */
function cacheHits(policy, capacity, keys) {
  const cache = new Set();
  return keys.map((key) => {
    const hit = cache.has(key);
    if (policy === 'LRU') cache.delete(key);
    cache.add(key);
    if (cache.size > capacity) cache.delete(cache.values().next().value);
    return hit;
  });
}

/** A repository on `topic`, where `main` and `topic` have each gained one commit. */
function divergedRepo(onMain, onTopic) {
  const repo = gitRepo({ 'line.txt': 'original\n' });
  repo.git('branch', 'topic');
  repo.commit(onMain);
  repo.git('checkout', '-q', 'topic');
  repo.commit(onTopic);
  return repo;
}

proveClaims('systems', {
  'more-frames': ({ point }) => {
    const pages = [1, 2, 3, 4, 1, 2, 5, 1, 2, 3, 4, 5];
    const faults = (frames) => cacheHits(point, frames, pages).filter((hit) => !hit).length;
    return faults(4) > faults(3);
  },
  'fan-out-median': ({ stated }) => about(100 * solve((quantile) => quantile ** 100, 0.5, 0, 1), stated),
  'queue-doubling': ({ pick }) => {
    // An arrival finds n jobs with probability (1 - load) load^n, and waits one service time for each.
    const wait = (load) => sum(range(0, 1000).map((n) => n * (1 - load) * load ** n));
    const ownService = pick({ system: 1, waiting: 0 });
    return same(wait(0.9) + ownService, 2 * (wait(0.8) + ownService));
  },
  'quorum-overlap': ({ stated }) => {
    const subsets = (size) => sequences([0, 1], 7).filter((members) => sum(members) === size);
    return subsets(3).every((write) =>
      subsets(stated).every((read) => read.some((member, i) => member && write[i])),
    );
  },
  'even-cluster': ({ pick }) => {
    const downtime = (nodes) => sum(range(0, Math.floor(nodes / 2)).map((up) => binomial(nodes, up, 0.99)));
    return pick({ more: downtime(4) > downtime(3), less: downtime(4) < downtime(3) });
  },
  'gitignore-negation': ({ code: [first, second] }) => {
    const { git } = gitRepo({ '.gitignore': `${first}\n${second}\n`, 'build/keep.txt': 'kept\n' });
    return git('ls-files').includes('build/keep.txt');
  },
  'merge-after-revert': ({ point }) => {
    // The extra file keeps the two commits from being one and the same object.
    const { git } = divergedRepo({ 'line.txt': 'changed\n', 'other.txt': '' }, { 'line.txt': 'changed\n' });
    git('revert', '--no-edit', 'HEAD');
    git('merge', '--no-edit', 'main');
    return git('show', 'HEAD:line.txt').trim() === point;
  },
  'diff-dots': ({ code }) => {
    const { git } = divergedRepo({ 'main.txt': 'main\n' }, { 'topic.txt': 'topic\n' });
    return git(...code[0].split(' ').slice(1), '--name-only') === 'topic.txt\n';
  },
  'modulo-resharding': ({ stated }) =>
    about(100 * share(range(1, 110), (hash) => hash % 10 !== hash % 11), stated),
  'lru-scan': ({ stated }) => {
    const keys = range(1, 10).flatMap(() => range(1, 101));
    return about(100 * share(cacheHits('LRU', 100, keys).slice(101), Boolean), stated);
  },
  'three-nines': ({ stated }) => about((1 - 0.999) * 30 * 24 * 60, stated),
  'subnet-size': ({ stated }) => {
    const block = new BlockList();
    block.addSubnet('192.0.2.0', 26);
    return range(0, 255).filter((host) => block.check(`192.0.2.${host}`)).length === stated;
  },
});
