import { isSignedIn } from './auth.js';
import { areValid } from './fields.js';
import { listOrders, placeOrder } from './orders.js';

const ROUTES = new Map([
  ['POST /orders', { fields: ['items', 'coupon', 'months'], answer: placeOrder }],
  ['GET /orders', { fields: ['page'], answer: listOrders }],
]);

export async function handle(request) {
  const route = ROUTES.get(request.route);
  if (!route) return { status: 404 };
  if (!isSignedIn(request)) return { status: 401 };
  if (!areValid(request.body, route.fields)) return { status: 400 };
  return route.answer(request.body);
}
