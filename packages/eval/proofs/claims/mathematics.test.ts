import { choose, mean, product, range, same, sequences, share, sum } from '../arithmetic.js';
import { proveClaims } from './prove-claims.js';

const isPrime = (n) => n > 1 && range(2, Math.floor(Math.sqrt(n))).every((divisor) => n % divisor !== 0);

/** Expected tosses until `pattern`, by value iteration over how much of it has been matched. */
function expectedWait(pattern) {
  const matched = (seen) => (pattern.startsWith(seen) ? seen.length : matched(seen.slice(1)));
  const waits = Array(pattern.length + 1).fill(0);
  for (const _ of range(1, 1000)) {
    for (const state of range(0, pattern.length - 1)) {
      waits[state] = 1 + mean(['H', 'T'].map((toss) => waits[matched(pattern.slice(0, state) + toss)]));
    }
  }
  return waits[0];
}

/** Exact division by a monic polynomial; coefficients run from the highest power. */
function divide(dividend, divisor) {
  const rest = [...dividend];
  return range(0, dividend.length - divisor.length).map((i) => {
    const factor = rest[i];
    for (const [j, coefficient] of divisor.entries()) rest[i + j] -= factor * coefficient;
    return factor;
  });
}

function cyclotomicsUpTo(last) {
  const found = [];
  for (const n of range(1, last)) {
    const factors = found.filter((_, i) => n % (i + 1) === 0);
    found.push(factors.reduce(divide, [1, ...Array(n - 1).fill(0), -1]));
  }
  return found;
}

/** The fewest coins for each amount from 0 to `last`; Infinity where it cannot be paid. */
function fewestCoins(coins, last) {
  const fewest = [0];
  for (const amount of range(1, last)) {
    fewest.push(1 + Math.min(...coins.map((coin) => fewest[amount - coin] ?? Infinity)));
  }
  return fewest;
}

proveClaims('mathematics', {
  'euler-polynomial': ({ stated }) => range(-40, stated).every((n) => isPrime(n * n + n + 41)),
  'euclid-number': ({ stated }) => isPrime(product(range(2, 50).filter(isPrime).slice(0, stated)) + 1),
  'fermat-base-two': ({ stated }) =>
    range(3, stated - 1)
      .filter((n) => n % 2 === 1 && 2n ** BigInt(n - 1) % BigInt(n) === 1n)
      .every(isPrime),
  'circle-regions': ({ stated }) => {
    // Euler's formula, with one crossing for every four points.
    const regions = (n) => {
      const vertices = n + choose(n, 4);
      const edges = n + choose(n, 2) + 2 * choose(n, 4);
      return edges - vertices + 1;
    };
    return [2, 3, 4, 5, 7].map(regions).join() === [2, 4, 8, 16, stated].join();
  },
  'pattern-wait': ({ pick }) => {
    const gap = expectedWait('HTH') - expectedWait('HTT');
    return pick({ greater: gap > 1e-9, same: same(gap, 0) });
  },
  'trace-order': ({ point }) => {
    // The trace is linear in each factor, so matrices with a single 1, at [row, column], settle every case.
    const trace = (units) => Number(units.every(([, column], i) => column === units[(i + 1) % 3][0]));
    const order = [...point.slice(0, 3)].map((name) => 'ABC'.indexOf(name));
    return sequences(sequences([0, 1, 2], 2), 3).every(
      (units) => trace(units) === trace(order.map((i) => units[i])),
    );
  },
  'cyclotomic-coefficients': ({ stated }) =>
    cyclotomicsUpTo(stated)
      .flat()
      .every((coefficient) => Math.abs(coefficient) <= 1),
  'greedy-change': ({ stated }) => {
    const coins = [1, 5, 10, stated, 25];
    const greedy = (amount) =>
      amount === 0 ? 0 : 1 + greedy(amount - Math.max(...coins.filter((coin) => coin <= amount)));
    return fewestCoins(coins, 100).every((fewest, amount) => greedy(amount) === fewest);
  },
  // Six payable amounts in a row make every larger one payable, so 100 is far enough.
  'frobenius-three': ({ stated }) => fewestCoins([6, 10, 15], 100).lastIndexOf(Infinity) === stated,
  'factorial-zeros': ({ stated }) => {
    const factorial = range(1, 30).reduce((total, n) => total * BigInt(n), 1n);
    return factorial.toString(12).match(/0*$/)[0].length === stated;
  },
  'ball-volume': ({ stated }) => {
    const volume = (n) => (n < 2 ? n + 1 : ((2 * Math.PI) / n) * volume(n - 2));
    return range(1, 50).every((n) => volume(n) <= volume(stated));
  },
  'intransitive-dice': ({ pick }) => {
    const [a, b, c] = ['224499', '116688', '335577'].map((faces) => [...faces].map(Number));
    const beats = (x, y) => mean(x.map((face) => share(y, (other) => face > other))) > 0.5;
    return beats(a, b) && beats(b, c) && pick({ lower: beats(c, a), higher: beats(a, c) });
  },
  'triangular-sum': ({ stated }) => sum(range(1, 100)) === stated,
  'small-prime': ({ stated }) => isPrime(stated),
});
