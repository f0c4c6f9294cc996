export const PRICES = { mug: 1000, cap: 1500, tee: 2500 };

/** Percent off, by code. */
export const COUPONS = { WELCOME: 10, STAFF: 30 };
