import type { GitHub } from './client.js';

const LIST = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        nodes { id isResolved comments(first: 1) { nodes { id } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

interface Thread {
  id: string;
  isResolved: boolean;
  comments: { nodes: { id: string }[] };
}

interface Listing {
  repository: {
    pullRequest: {
      reviewThreads: { nodes: Thread[]; pageInfo: { hasNextPage: boolean; endCursor: string } };
    };
  };
}

async function listThreads(github: GitHub, number: number, after?: string): Promise<Thread[]> {
  const listing = await github.api.graphql<Listing>(LIST, { ...github.repo, number, after });
  const { nodes, pageInfo } = listing.repository.pullRequest.reviewThreads;
  return pageInfo.hasNextPage
    ? [...nodes, ...(await listThreads(github, number, pageInfo.endCursor))]
    : nodes;
}

/** Resolves or reopens threads, each named by the node id of its first comment. Only GraphQL can. */
export async function setResolved(github: GitHub, pull: number, wanted: Map<string, boolean>): Promise<void> {
  if (wanted.size === 0) return;
  for (const { id, isResolved, comments } of await listThreads(github, pull)) {
    const resolved = wanted.get(comments.nodes[0]?.id ?? '');
    if (resolved === undefined || resolved === isResolved) continue;
    const mutation = resolved ? 'resolveReviewThread' : 'unresolveReviewThread';
    await github.api.graphql(
      `mutation ($threadId: ID!) { ${mutation}(input: { threadId: $threadId }) { thread { id } } }`,
      { threadId: id },
    );
  }
}
