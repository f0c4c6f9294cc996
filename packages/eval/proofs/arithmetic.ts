/** The integers from `first` to `last` inclusive. */
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const product = (values) => values.reduce((total, value) => total * value, 1);
export const mean = (values) => sum(values) / values.length;
export const share = (values, predicate) => values.filter(predicate).length / values.length;
export const choose = (n, k) => Math.round(product(range(1, k).map((i) => (n - k + i) / i)));
export const binomial = (n, k, p) => choose(n, k) * p ** k * (1 - p) ** (n - k);

/** Equal but for floating-point error. */
export const same = (a, b) => Math.abs(a - b) < 1e-9;

/** What "about" means in a claim: within 2% of the stated figure. */
export const about = (actual, stated) => Math.abs(actual - stated) <= 0.02 * stated;

/** Every sequence of `length` of these values. */
export function sequences(values, length) {
  if (length === 0) return [[]];
  return sequences(values, length - 1).flatMap((start) => values.map((value) => [...start, value]));
}

/** Where an increasing function reaches `target`, by bisection. */
export function solve(increasing, target, low, high) {
  const middle = (low + high) / 2;
  if (high - low < 1e-10) return middle;
  return increasing(middle) < target
    ? solve(increasing, target, middle, high)
    : solve(increasing, target, low, middle);
}
