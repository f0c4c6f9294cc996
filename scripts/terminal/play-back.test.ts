import { expect, it } from 'vitest';
import { playBack } from './play-back.js';

const SIZE = { columns: 40, rows: 5, subject: 'A run on tiny' };
const counting = (seconds) =>
  Array.from({ length: seconds + 1 }, (_, second) => ({
    text: `\r<${second}> & on`,
    atMs: 7000 + second * 1000,
  }));

it('plays a run of minutes in some twenty seconds, and says so in the picture', async () => {
  const { svg } = await playBack(counting(300), SIZE);

  expect(svg).toContain('>A run on tiny: 300 s, played at 19× speed</text>');
  expect(Number(/animation-duration:(\d+)ms/.exec(svg)[1])).toBeLessThan(23_000);
  expect(svg).toContain('&#60;300&#62; &#38; on');
});

it('plays a short run as it happened', async () => {
  expect((await playBack(counting(3), SIZE)).title).toBe('A run on tiny');
});
