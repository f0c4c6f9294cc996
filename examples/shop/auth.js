import { findUser } from './users.js';

export function isSignedIn(request) {
  return findUser(request.token) !== null;
}
