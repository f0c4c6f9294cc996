import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTurn, medians, pathOf, type Ratio, REFUTE, SCRATCH, timeNode } from './measure.js';
import { withScriptedModel } from './scripted-model.js';

const ROUNDS = 21;

export async function measureStartUp(): Promise<Ratio[]> {
  const claim = await withScriptedModel(0, async ({ baseUrl, env, bodies }) => {
    const ours = [REFUTE, 'Every prime number is odd.'];
    await timeNode(ours, env);
    writeFileSync(join(SCRATCH, 'bodies.json'), JSON.stringify(bodies));
    const bare = [pathOf('programs/bare-undici.js'), `${baseUrl}/chat/completions`, 'bodies.json'];
    return inTurn(
      ROUNDS,
      () => timeNode(ours, env),
      () => timeNode(bare),
    );
  });
  const help = await inTurn(
    ROUNDS,
    () => timeNode([REFUTE, '--help']),
    () => timeNode(['-e', '0']),
  );
  return [
    { work: 'a claim / bare undici', ...medians(claim, 'ms'), unit: 'ms', target: { atMost: 1.25 } },
    { work: '--help / node -e 0', ...medians(help, 'ms'), unit: 'ms', target: { atMost: 2 } },
  ];
}
