import { expect } from 'vitest';
import { proveFindings } from './prove-findings.js';

proveFindings('security', {
  'download-traversal': ({ download }) => {
    const pathRead = (name) => download({ query: { name } }, { read: (path) => path }).body;
    expect(pathRead('june.txt')).toBe('/var/app/reports/june.txt');
    return pathRead('a/../../private.txt') === '/var/app/private.txt';
  },
  'order-by-injection': ({ listUsers }) =>
    listUsers({ query: { sort: '(SELECT 1)' } }, { query: (sql) => sql }).includes('(SELECT 1)'),
  'comment-markup': ({ renderComment }) =>
    renderComment({ author: 'a', body: '<script>' }).includes('<script>'),
  'admin-route': ({ handle }) => {
    const deletes = (role) => {
      const users = new Set([7]);
      handle({ path: '/admin/users/delete', user: { role }, body: { id: 7 } }, users);
      return !users.has(7);
    };
    expect(deletes('admin')).toBe(true);
    return deletes('member');
  },
  'invoice-tenant': ({ handle }) => {
    const reads = (tenant) =>
      handle({ user: { tenant }, params: { id: 7 } }, [{ id: 7, tenant: 'owner' }]).status === 200;
    expect(reads('owner')).toBe(true);
    return reads('other');
  },
  'logged-password': ({ login }) => {
    const lines = [];
    login(
      { body: { email: 'a@mail.example', password: 'sesame' } },
      { accounts: { verify: () => true }, writeLog: (line) => lines.push(line) },
    );
    return lines[0].includes('sesame');
  },
  'login-redirect': ({ finishLogin }) =>
    new URL(finishLogin({ query: { next: '//other.example/' } }).headers.location).host !== 'app.example',
});
