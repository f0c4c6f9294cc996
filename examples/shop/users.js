const sessions = new Map();

export function signIn(token, name) {
  sessions.set(token, { name });
}

export function findUser(token) {
  return sessions.get(token);
}
