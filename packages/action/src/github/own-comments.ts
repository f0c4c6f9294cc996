import { type GitHub, hasStatus } from './client.js';

const JOB_TOKEN_LOGIN = 'github-actions[bot]';

interface Comment {
  body?: string;
  user: { login: string } | null;
}

/** Picks the comments that open with `marker` and that this token's account wrote. */
export type OwnComments = <C extends Comment>(comments: C[], marker: string) => Promise<C[]>;

async function loginOf({ api }: GitHub): Promise<string> {
  try {
    return (await api.request('GET /user')).data.login;
  } catch (error) {
    if (!hasStatus(error, 401, 403, 404)) throw error;
  }
  // The job's token and an app's are no user's. Only GraphQL says whose they are.
  return api
    .graphql<{ viewer: { login: string } }>('query { viewer { login } }')
    .then(({ viewer }) => viewer.login.replace(/(\[bot\])?$/, '[bot]'))
    .catch(() => JOB_TOKEN_LOGIN);
}

export function ownComments(github: GitHub): OwnComments {
  let login: string | undefined;
  return async (comments, marker) => {
    // Where the token is a person's, their reply that quotes the marker has it further in.
    const marked = comments.filter(({ body }) => body?.startsWith(marker));
    if (marked.length > 0) login ??= await loginOf(github);
    return marked.filter(({ user }) => user?.login === login);
  };
}
