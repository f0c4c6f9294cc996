import { expect } from 'vitest';
import { range } from '../arithmetic.js';
import { proveFindings } from './prove-findings.js';

proveFindings('state', {
  'double-withdrawal': async ({ createWallets }) => {
    const { withdraw } = createWallets(new Map([['savings', 100]]));
    const [first, second] = await Promise.all(
      [1, 2].map((requestId) => withdraw({ requestId, account: 'savings', cents: 80 })),
    );
    expect(first.paid).toBe(true);
    return second.paid;
  },
  'connection-leak': async ({ getOrders }) => {
    const connection = { query: () => Promise.reject(new Error('query failed')) };
    const idle = [connection];
    const pool = { acquire: async () => idle.pop(), release: (returned) => idle.push(returned) };
    await expect(getOrders(pool, 1)).rejects.toThrow('query failed');
    return idle.length === 0;
  },
  'repeated-webhook': ({ receive }) => {
    const ledger = { seen: new Set(), balances: new Map() };
    for (const id of [1, 2]) receive({ id, event: { id: 'paid', account: 'savings', cents: 100 } }, ledger);
    return ledger.balances.get('savings') === 200;
  },
  'shared-template': ({ createProject }) => {
    createProject('first', 'red');
    return createProject('second', 'blue').tags.includes('team:red');
  },
  'unbounded-memo': ({ createSlugger }) => {
    const slugger = createSlugger();
    for (const n of range(1, 5000)) slugger.slug(`Title ${n}`);
    return slugger.cached() === 5000;
  },
  'stale-price': ({ createShop }) => {
    const shop = createShop([['tea', 300]]);
    expect(shop.priceOf('tea')).toBe(300);
    shop.setPrice('tea', 350);
    return shop.priceOf('tea') === 300;
  },
});
