import { RefuteError } from '@refute/core';
import type { Item } from '../items/item.js';
import { ARM_NAMES, type ArmName, isHetero, needsFindings } from './arms.js';

const isCheckable = ({ finding, files }: Item): boolean => finding !== undefined && files !== undefined;

function defaultArms(items: readonly Item[], hasSeveralModels: boolean): ArmName[] {
  if (items.every(isCheckable)) return ['verify'];
  return ARM_NAMES.filter((arm) => !needsFindings(arm) && (hasSeveralModels || !isHetero(arm)));
}

/** The arms that were named, or those that suit the items, in a fixed order. */
export function chooseArms(
  named: readonly string[] | undefined,
  items: readonly Item[],
  models: readonly string[],
): ArmName[] {
  const hasSeveralModels = new Set(models).size > 1;
  const names = named?.map((name) => name.toLowerCase()) ?? defaultArms(items, hasSeveralModels);
  const unknown = names.find((name) => !ARM_NAMES.some((arm) => arm === name));
  if (unknown)
    throw new RefuteError('input', `Unknown arm "${unknown}". Choose from: ${ARM_NAMES.join(', ')}.`);

  const arms = ARM_NAMES.filter((arm) => names.includes(arm));
  if (arms.some(isHetero) && !hasSeveralModels) {
    throw new RefuteError('input', 'The hetero arms need several models. Name them with --models a,b.');
  }
  const unfit = items.find((item) => !isCheckable(item));
  if (arms.some(needsFindings) && unfit) {
    throw new RefuteError(
      'input',
      `verify and spar need items with "finding" and "files", which "${unfit.id}" lacks. Choose other arms, or the findings data set.`,
    );
  }
  return arms;
}
