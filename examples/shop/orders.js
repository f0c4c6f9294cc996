import { instalment, total } from './cart.js';
import { reserve } from './stock.js';

const PAGE_SIZE = 20;
const orders = [];

export async function placeOrder({ items, coupon, months }) {
  if (!reserve(items)) return { status: 409 };
  const cents = total(items, coupon);
  orders.push({ items, cents });
  return { status: 201, cents, monthly: instalment(cents, months) };
}

/** Pages count from 1. */
export function listOrders({ page }) {
  const end = page * PAGE_SIZE;
  return { status: 200, orders: orders.slice(end - PAGE_SIZE, end - 1), total: orders.length };
}
