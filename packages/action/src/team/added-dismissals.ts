import { type Block, clip, count, type Dismissal, RefuteError } from '@refute/core';
import { DISMISSALS_FILE, dismissalLine, readDismissals, type TeamFiles } from '@refute/jobs';

const MAX_CELL_LENGTH = 300;

/** The dismissals that a change brings. A fork's are shown, and count only once they are merged. */
export interface AddedDismissals {
  entries: Dismissal[];
  applied: boolean;
}

/** The head's entries that the base lacks, or has with other values. A file that cannot be read dismisses nothing. */
export async function readAddedDismissals(
  head: TeamFiles,
  standing: Dismissal[],
  onNotice: (text: string) => void,
): Promise<Dismissal[]> {
  const known = new Set(standing.map(dismissalLine));
  try {
    return (await readDismissals(head)).filter((entry) => !known.has(dismissalLine(entry)));
  } catch (error) {
    if (!(error instanceof RefuteError) || error.code !== 'input') throw error;
    onNotice(`What this change adds to ${DISMISSALS_FILE} is not used. ${error.message}`);
    return [];
  }
}

export function addedDismissalBlocks({ entries, applied }: AddedDismissals): Block[] {
  if (entries.length === 0) return [];
  const rows = entries.map(({ id, severity, file, title, reason }) =>
    [id, severity, file, title, reason].map((cell) => clip(cell, MAX_CELL_LENGTH)),
  );
  const effect = applied
    ? 'What is dismissed blocks nothing, so check that you agree.'
    : 'The change comes from a fork, so none counts until it is merged.';
  return [
    {
      kind: 'heading',
      role: 'section',
      level: 2,
      text: `This change adds ${count(entries.length, 'dismissal')}`,
    },
    { kind: 'text', role: 'note', text: effect },
    { kind: 'table', role: 'note', header: ['id', 'severity', 'file', 'finding', 'reason'], rows },
  ];
}
