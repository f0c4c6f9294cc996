import { PRICES } from './catalog.js';

const isCount = (value) => Number.isInteger(value) && value >= 1;

const CHECKS = {
  items: (items) => Array.isArray(items) && items.every((item) => Object.hasOwn(PRICES, item)),
  coupon: (code) => code === undefined || (typeof code === 'string' && /^[A-Za-z]{1,10}$/.test(code)),
};

export const areValid = (body, fields) => fields.every((field) => (CHECKS[field] ?? isCount)(body[field]));
