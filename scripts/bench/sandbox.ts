import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ProbeSide, Sandbox } from '@refute/core';
import { readChange, withSandbox } from '@refute/providers';
import { largeRepository } from './large-repository.js';
import { median, type Ratio, SCRATCH } from './measure.js';

const ROUNDS = 5;
const AIM_MS = 1000;
const PROBE = { path: 'probe.sh', content: 'cat 0/0.js > "$REFUTE_OBSERVED"', command: 'sh probe.sh' };
/** A proof runs each side twice. */
const SIDES: ProbeSide[] = [{ kind: 'change' }, { kind: 'before' }, { kind: 'change' }, { kind: 'before' }];

const env = { PATH: process.env.PATH, HOME: SCRATCH };

/** The probe itself takes a few milliseconds, which are counted against refute. */
async function timeProof(sandbox: Sandbox): Promise<number> {
  const start = performance.now();
  for (const side of SIDES) {
    const { observed, output } = await sandbox.run(PROBE, side, {});
    const expected = side.kind === 'change' ? 'changed' : '// 0 0';
    if (!observed?.startsWith(expected)) throw new Error(`The probe saw the wrong code: ${output}`);
  }
  return performance.now() - start;
}

export async function measureSandbox(): Promise<Ratio[]> {
  const cwd = largeRepository('proved');
  writeFileSync(join(cwd, '0/0.js'), 'changed');
  const { root, writeFiles } = await readChange({ kind: 'base', base: 'main' }, { cwd, env });
  const proofs: number[] = [];
  let proved = 0;
  const start = performance.now();
  await withSandbox({ root, writeFiles, env }, async (sandbox) => {
    await timeProof(sandbox);
    for (let round = 0; round < ROUNDS; round++) proofs.push(await timeProof(sandbox));
    proved = performance.now();
  });
  const removal = performance.now() - proved;
  const firstProof = performance.now() - start - proofs.reduce((sum, ms) => sum + ms);
  const against = { theirs: AIM_MS, unit: 'ms', target: { atMost: 1 } };
  return [
    { work: 'a proof in 30,000 files, copies ready / the aim', ours: median(proofs), ...against },
    { work: 'one, with removing the copies / the aim', ours: median(proofs) + removal, ...against },
    { work: 'the first, with writing and removing the copies / the aim', ours: firstProof, ...against },
  ];
}
