import { about, binomial, mean, product, range, same, sequences, solve, sum } from '../arithmetic.js';
import { proveClaims } from './prove-claims.js';

/** The value now of flows at the periods 0, 1, 2 and so on. */
const presentValue = (flows, rate) => sum(flows.map((flow, period) => flow / (1 + rate) ** period));

/** The worst 5% of 10,000 equally likely outcomes for this many loans, mildest first. */
const worstLosses = (loans) =>
  range(0, loans)
    .flatMap((defaults) => Array(Math.round(10_000 * binomial(loans, defaults, 0.04))).fill(100 * defaults))
    .slice(-500);

proveClaims('finance', {
  'loss-recovery': ({ stated }) => same(0.5 * (1 + stated / 100), 1),
  'effective-rate': ({ stated }) => about(100 * ((1 + 0.24 / 12) ** 12 - 1), stated),
  'inverse-fund': ({ pick }) => {
    const value = product([125 / 100 - 1, 100 / 125 - 1].map((indexReturn) => 1 - indexReturn));
    return pick({ below: value < 1, above: value > 1 });
  },
  'fee-drag': ({ stated }) => {
    const balance = (fee) => product(range(1, 40).map((year) => (year % 3 === 0 ? 0.9 : 1.15) * (1 - fee)));
    return about(100 * (1 - balance(0.02) / balance(0)), stated);
  },
  'mortgage-midpoint': ({ stated }) => {
    const owed = (payment, months) => range(1, months).reduce((balance) => balance * 1.005 - payment, 100);
    const payment = solve((amount) => -owed(amount, 360), 0, 0, 100);
    return about(owed(payment, 180), stated);
  },
  'two-irrs': ({ pick }) => {
    const flows = [-100, 230, -132];
    const value = presentValue(flows, 0.05);
    return same(presentValue(flows, 0.1), 0) && pick({ negative: value < 0, positive: value > 0 });
  },
  'risk-subadditivity': ({ pick }) => {
    const measure = pick({ shortfall: mean, 'value at risk': (tail) => tail[0] });
    return measure(worstLosses(2)) <= 2 * measure(worstLosses(1));
  },
  'cost-averaging': ({ pick }) => {
    const prices = [10, 20, 40];
    const shares = sum(prices.map((price) => 1000 / price));
    const harmonic = 1 / mean(prices.map((price) => 1 / price));
    return same(3000 / shares, pick({ harmonic, geometric: Math.cbrt(product(prices)) }));
  },
  // By the strong law of large numbers, the sign of the expected logarithmic return decides.
  overbetting: ({ stated }) => 0.6 * Math.log(1 + stated / 100) + 0.4 * Math.log(1 - stated / 100) > 0,
  'coupon-sensitivity': ({ pick }) => {
    const loss = (coupon) => {
      const flows = [0, ...Array(9).fill(coupon), 100 + coupon];
      return 1 - presentValue(flows, 0.06) / presentValue(flows, 0.05);
    };
    return pick({ larger: loss(2) > loss(8), smaller: loss(2) < loss(8) });
  },
  'tax-timing': ({ pick }) => {
    const grow = (amount) => range(1, 30).reduce((balance) => balance * 1.07, amount);
    const tax = (amount) => amount - 0.25 * amount;
    const gap = grow(tax(1000)) - tax(grow(1000));
    return pick({ same: same(gap, 0), less: gap < -1e-9 });
  },
  'return-order': ({ pick }) => {
    const withdraw = pick({ current: (balance) => 0.96 * balance, original: (balance) => balance - 4 });
    const orders = sequences([1.2, 0.9, 1.05], 3).filter((order) => new Set(order).size === 3);
    const finals = orders.map((order) => order.reduce((balance, growth) => withdraw(balance * growth), 100));
    return finals.every((final) => same(final, finals[0]));
  },
});
