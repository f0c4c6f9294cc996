import { about, binomial, mean, range, same, sequences, share, solve, sum } from '../arithmetic.js';
import { proveClaims } from './prove-claims.js';

const DIE = range(1, 6);
const squaredDeviations = (values) => sum(values.map((value) => (value - mean(values)) ** 2));

/** The standard normal distribution function, by the midpoint rule. */
function normalCdf(z) {
  const heights = range(1, 2000).map((i) => Math.exp(-((((i - 0.5) / 2000) * z) ** 2) / 2));
  return 0.5 + (z * mean(heights)) / Math.sqrt(2 * Math.PI);
}
const criticalValue = (twoSidedP) => solve(normalCdf, 1 - twoSidedP / 2, 0, 6);
const Z_95 = criticalValue(0.05);

proveClaims('statistics', {
  'base-rate': ({ stated }) => {
    const [truePositives, falsePositives] = [0.02 * 0.99, 0.98 * 0.1];
    return about((100 * truePositives) / (truePositives + falsePositives), stated);
  },
  'bessel-correction': ({ pick }) => {
    const fromVariance = pick({ variance: (variance) => variance, deviation: Math.sqrt });
    const estimates = sequences(DIE, 3).map((rolls) => fromVariance(squaredDeviations(rolls) / 2));
    return same(mean(estimates), fromVariance(squaredDeviations(DIE) / 6));
  },
  'wald-coverage': ({ stated }) => {
    const covers = (rate) => Math.abs(rate - 0.05) <= Z_95 * Math.sqrt((rate * (1 - rate)) / 20);
    const covering = range(0, 20).filter((successes) => covers(successes / 20));
    return about(100 * sum(covering.map((successes) => binomial(20, successes, 0.05))), stated);
  },
  'multiple-tests': ({ stated }) => about(100 * (1 - binomial(14, 0, 0.05)), stated),
  'bootstrap-share': ({ stated }) => about(100 * (1 - binomial(1000, 0, 1 / 1000)), stated),
  'touching-intervals': ({ stated }) => about(2 * (1 - normalCdf((2 * Z_95) / Math.SQRT2)), stated),
  'pooled-rates': ({ pick }) => {
    const [a, b] = [(9 + 30) / (10 + 90), (72 + 2) / (90 + 10)];
    return 9 / 10 > 72 / 90 && 30 / 90 > 2 / 10 && pick({ lower: a < b, higher: a > b });
  },
  'zero-failures': ({ stated }) => about(100 * solve((p) => 1 - binomial(300, 0, p), 0.95, 0, 1), stated),
  'median-in-range': ({ stated }) =>
    about(100 * share(sequences(['below', 'above'], 5), (sides) => new Set(sides).size === 2), stated),
  'ignorant-host': ({ stated }) => {
    // You hold door 0.
    const games = [0, 1, 2].flatMap((car) => [1, 2].map((opened) => ({ car, opened })));
    const emptyShown = games.filter(({ car, opened }) => car !== opened);
    return same(
      share(emptyShown, ({ car }) => car !== 0),
      stated,
    );
  },
  'replication-power': ({ stated }) => {
    const effect = criticalValue(0.01);
    return about(100 * (normalCdf(effect - Z_95) + normalCdf(-effect - Z_95)), stated);
  },
  'correlation-chain': ({ stated: r }) => {
    // Three correlations can occur together exactly when their matrix has no negative determinant.
    const possible = (xz) => 1 + 2 * r * r * xz - 2 * r * r - xz * xz >= 0;
    return !range(-1000, 0).some((thousandths) => possible(thousandths / 1000));
  },
  'sample-median': ({ pick }) => {
    const sorted = [1, 2, 3, 4, 100];
    return pick({ median: sorted[(sorted.length - 1) / 2], mean: mean(sorted) }) === 3;
  },
  'two-dice': ({ stated }) => {
    const chance = (total) => share(sequences(DIE, 2), (rolls) => sum(rolls) === total);
    return range(2, 12).every((total) => total === stated || chance(total) < chance(stated));
  },
});
