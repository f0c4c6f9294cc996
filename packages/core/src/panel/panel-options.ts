import { RefuteError } from '../errors.js';
import type { Workspace } from '../evidence/workspace.js';
import { type Lens, pickLenses } from '../lenses.js';
import { type RunOptions, requireCount } from '../run/run.js';
import { type Calibration, requireFittedPanel } from './calibration.js';

export interface PanelOptions extends RunOptions {
  /** One refuter each. Default: the first five. */
  lenses?: readonly Lens[];
  /** Passed to the client as it is. Default: '', which leaves the choice to the client. */
  model?: string;
  /** Several models, dealt to the lenses in turn. Wins over `model`. */
  models?: readonly string[];
  /** Whether refuters hunt for the flaw rather than weigh both sides. Default true. */
  skepticPrior?: boolean;
  /** Standing objections that refute. Default: a majority of the votes that are no abstention, at least 2. */
  threshold?: number;
  /** Whether a neutral examiner rules on objections that would refute. Default false. */
  examine?: boolean;
  /** The examiner's model. Default: one that did not write the strongest objection. */
  examiner?: string;
  /** Where citations are checked, and the examiner and the refuters of claims and findings look things up. */
  workspace?: Workspace;
  calibration?: Calibration;
}

/** A refuter's role, which is its lens, and the model that plays it. */
export interface Seat {
  lens: Lens;
  model: string;
}

/** Who sits on the panel. Throws a `RefuteError` for options that cannot work, so call it before spending. */
export function seatPanel(options: PanelOptions): Seat[] {
  const { lenses = pickLenses(), threshold, calibration } = options;
  const models = options.models?.length ? options.models : [options.model ?? ''];
  requireCount('number of refuters', lenses.length);
  const repeated = lenses.find(({ id }, index) => lenses.findIndex((other) => other.id === id) !== index);
  if (repeated)
    throw new RefuteError('input', `The lens "${repeated.id}" is on the panel twice. Give it once.`);

  if (threshold !== undefined) {
    requireCount('threshold', threshold);
    if (calibration)
      throw new RefuteError('input', 'A calibration has its own threshold. Give one or the other.');
    if (threshold > lenses.length) {
      throw new RefuteError(
        'input',
        `A threshold of ${threshold} is above the panel's size of ${lenses.length}. Lower it, or add refuters.`,
      );
    }
  }
  const seats = lenses.map((lens, index) => ({ lens, model: models[index % models.length] ?? '' }));
  if (calibration) {
    requireFittedPanel(
      calibration,
      seats.map(({ lens, model }) => ({ lens: lens.id, model })),
      options.examine,
    );
  }
  return seats;
}
