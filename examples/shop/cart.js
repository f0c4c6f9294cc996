import { COUPONS, PRICES } from './catalog.js';

export function total(items, coupon = '') {
  const sum = items.reduce((cents, item) => cents + PRICES[item], 0);
  // Customers type codes in any case.
  const percent = COUPONS[coupon.toLowerCase()] ?? 0;
  return Math.round((sum * (100 - percent)) / 100);
}

export function instalment(cents, months) {
  return Math.ceil(cents / months);
}
