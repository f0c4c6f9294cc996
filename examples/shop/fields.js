import { PRICES } from './catalog.js';

const CHECKS = {
  items: (items) => Array.isArray(items) && items.every((item) => Object.hasOwn(PRICES, item)),
  coupon: (code) => code === undefined || (typeof code === 'string' && /^[A-Za-z]{1,10}$/.test(code)),
  months: (months) => [1, 3, 6, 12].includes(months),
  page: (page) => Number.isInteger(page) && page >= 1,
};

export const areValid = (body, fields) => fields.every((field) => CHECKS[field](body[field]));
