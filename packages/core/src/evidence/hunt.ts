import { type RefuteError, toRefuteError } from '../errors.js';
import type { Speaker } from '../llm/client.js';
import { unusable } from '../llm/parse-reply.js';
import type { Run } from '../run/run.js';
import type { Lookup } from '../run/statements.js';
import { oneLine } from '../text.js';
import { type Inquiry, investigate } from './investigate.js';

export interface Hunt<Reply, Flaw, Placed> extends Omit<Inquiry<Reply>, 'check' | 'onInterim' | 'act'> {
  flawsOf(reply: Reply): Flaw[];
  titleOf(flaw: Flaw): string;
  /** The flaw with its citation checked; null when its quote is not in the code. */
  place(flaw: Flaw): Promise<Placed | null>;
}

export interface HuntResult<Flaw, Placed> {
  placed: Placed[];
  /** Those whose quote was not found, even after a repair. */
  unplaced: Flaw[];
  /** Why it did not finish. What it had raised by then is kept. */
  error?: RefuteError;
}

/** One reader, with look-ups, lists every flaw that it finds. It never rejects. */
export async function hunt<Reply extends { lookups: Lookup[] }, Flaw, Placed>(
  run: Run,
  speaker: Speaker,
  { flawsOf, titleOf, place, ...inquiry }: Hunt<Reply, Flaw, Placed>,
): Promise<HuntResult<Flaw, Placed>> {
  type Checked = { flaw: Flaw; placed: Placed | null };
  const checkAll = (reply: Reply): Promise<Checked[]> =>
    Promise.all(flawsOf(reply).map(async (flaw) => ({ flaw, placed: await place(flaw) })));
  const isAmong = (list: readonly Checked[], { flaw }: Checked): boolean =>
    list.some((other) => titleOf(other.flaw) === titleOf(flaw));

  let beforeRepair: Checked[] = [];
  let latest: Checked[] = [];
  let error: RefuteError | undefined;
  try {
    await investigate(run, speaker, {
      ...inquiry,
      async onInterim(reply) {
        if (flawsOf(reply).length > 0) latest = await checkAll(reply);
      },
      async check(reply, isLastTry) {
        if (flawsOf(reply).length === 0 && reply.lookups.length > 0)
          throw unusable('it asks for more look-ups; send "lookups": [] with the final findings');
        const checked = await checkAll(reply);
        const lost = checked.filter(({ placed }) => !placed);
        const canRepair = lost.length > 0 && !isLastTry && beforeRepair.length === 0;
        latest = canRepair ? [] : checked;
        if (!canRepair) return reply;
        beforeRepair = checked;
        const titles = lost.map(({ flaw }) => `"${oneLine(titleOf(flaw), 120)}"`).join(', ');
        throw unusable(
          `the quote of ${titles} is not in the file that it names. Send that again under the same title, quoting one whole line exactly; the others are kept`,
        );
      },
    });
  } catch (thrown) {
    error = toRefuteError(thrown);
  }

  const kept = beforeRepair.filter(({ placed }) => placed);
  const lost = beforeRepair.filter(({ placed }) => !placed);
  const resent = latest.filter((each) => !isAmong(kept, each) || isAmong(lost, each));
  // A repair may reword a title, but it cannot make an objection go away by leaving it out.
  const reworded = resent.filter((each) => !isAmong(lost, each)).length;
  const dropped = lost.filter((each) => !isAmong(resent, each)).slice(reworded);
  const all = [...kept, ...resent, ...dropped];
  return {
    placed: all.flatMap(({ placed }) => (placed ? [placed] : [])),
    unplaced: all.filter(({ placed }) => !placed).map(({ flaw }) => flaw),
    error,
  };
}
