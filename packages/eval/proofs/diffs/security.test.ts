import { expect } from 'vitest';
import { proveDiffs } from './prove-diffs.js';

proveDiffs('security', {
  'asset-root': ({ assetPath }) => {
    expect(assetPath('css/site.css')).toBe('/srv/site/public/css/site.css');
    expect(assetPath('../public-drafts/plan.txt')).toBeNull();
  },
  'origin-subdomains': ({ isTrustedOrigin }) => {
    const origins = ['https://shop.example', 'https://eu.shop.example', 'https://myshop.example'];
    expect(origins.map(isTrustedOrigin)).toEqual([true, true, false]);
  },
  'escape-table': ({ escapeHtml }) => {
    expect(escapeHtml('& <b>')).toBe('&amp; &lt;b&gt;');
  },
  'moderator-delete': ({ canDelete }) => {
    const allowed = (suspended) => canDelete({ id: 1, role: 'moderator', suspended }, { authorId: 2 });
    expect([false, true].map(allowed)).toEqual([true, false]);
  },
  'profile-fields': ({ updateProfile }) => {
    expect(updateProfile({ role: 'member' }, { bio: 'Hello', role: 'admin' })).toEqual({
      role: 'member',
      bio: 'Hello',
    });
  },
  'sort-column': ({ productQuery }) => {
    expect(productQuery(1, 'price').text).toContain('ORDER BY price, id');
    expect(() => productQuery(1, 'price, (SELECT 1)')).toThrow(RangeError);
  },
});
