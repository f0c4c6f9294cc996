import { expect } from 'vitest';
import { proveFindings } from './prove-findings.js';

async function failsWith(errorType, action) {
  try {
    await action();
    return false;
  } catch (error) {
    expect(error).toBeInstanceOf(errorType);
    return true;
  }
}

proveFindings('logic', {
  'empty-average': ({ ratingReport }) => {
    const reviews = [{ productId: 1, stars: 4 }];
    expect(ratingReport([{ id: 1 }], reviews)).toEqual([{ id: 1, rating: 4 }]);
    return failsWith(TypeError, () => ratingReport([{ id: 1 }, { id: 2 }], reviews));
  },
  'missing-address': ({ shippingLabel }) => {
    expect(shippingLabel({ name: 'Depot', address: { city: 'Oslo' } })).toBe('Depot\nOSLO');
    return failsWith(TypeError, () => shippingLabel({ name: 'Depot' }));
  },
  'negative-quantity': ({ checkout }) => {
    expect(checkout([{ product: 0, quantity: 2 }]).cents).toBe(998);
    return checkout([{ product: 0, quantity: -2 }]).cents < 0;
  },
  'malformed-message': async ({ drain }) => {
    const saved = [];
    const rejected = await failsWith(SyntaxError, () =>
      drain(['1', '{', '2'], (event) => saved.push(event), []),
    );
    expect(saved).toEqual(rejected ? [1] : [1, 2]);
    return rejected;
  },
  'zero-page-size': ({ describeList }) => describeList(['item'], { PAGE_SIZE: '0' }).pages === Infinity,
  'email-case': ({ signUp }) => {
    const accounts = [];
    for (const email of ['Ada@mail.example', 'ada@mail.example']) signUp({ email }, accounts);
    return accounts.length === 2;
  },
  'string-sort': ({ medianDuration }) =>
    medianDuration([9, 10, 100].map((end) => ({ start: 0, end }))) === 100,
});
