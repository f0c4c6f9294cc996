import { type Calibration, voterId } from '@refute/core';
import { sum } from '../statistics/summaries.js';
import type { Ballot } from '../votes/ballot.js';

const MAX_SWEEPS = 500;
const TOLERANCE = 1e-3;
/** Enough to keep the intercept finite when a fold has one label only. */
const INTERCEPT_RIDGE = 0.01;

export interface Fit {
  weights: Calibration['weights'];
  intercept: number;
}

interface Row {
  flawed: number;
  logOdds: number;
}

/** One coefficient, and the rows in which its input is not 0. */
interface Column {
  weight: number;
  ridge: number;
  floor: number;
  cells: Array<{ row: Row; input: number }>;
}

/** A Newton step with the largest curvature that the loss can have, so it never overshoots. Gives its size. */
function improve(column: Column): number {
  let slope = column.ridge * column.weight;
  let curvature = column.ridge;
  for (const { row, input } of column.cells) {
    slope += input * (1 / (1 + Math.exp(-row.logOdds)) - row.flawed);
    curvature += input ** 2 / 4;
  }
  const change = Math.max(column.floor, column.weight - slope / curvature) - column.weight;
  column.weight += change;
  for (const { row, input } of column.cells) row.logOdds += change * input;
  return Math.abs(change);
}

/** Ridge logistic regression of the label on each voter's standing objection, with no weight below `floor`. */
export function fitWeights(ballots: readonly Ballot[], ridge: number, floor: number): Fit {
  const intercept: Column = { weight: 0, ridge: INTERCEPT_RIDGE, floor: -Infinity, cells: [] };
  const voters = new Map<string, Column>();
  for (const { label, votes } of ballots) {
    const row = { flawed: Number(label === 'flawed'), logOdds: 0 };
    intercept.cells.push({ row, input: 1 });
    for (const vote of votes) {
      const column = voters.get(voterId(vote)) ?? { weight: 0, ridge, floor, cells: [] };
      voters.set(voterId(vote), column);
      if (vote.status === 'refuted') column.cells.push({ row, input: vote.confidence });
    }
  }
  const columns = [intercept, ...voters.values()];
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) if (sum(columns.map(improve)) < TOLERANCE) break;
  const weights = [...voters].map(([voter, { weight }]) => [voter, Number(weight.toFixed(4))]);
  return { weights: Object.fromEntries(weights), intercept: intercept.weight };
}
