// The GraphQL operations that the Action uses. GitHub answers each with 200, a refusal too.
const threadId = ({ id }) => `PRRT_${id}`;
const refusal = (type, message) => ({ data: null, errors: [{ type, message }] });

function listThreads({ reviewComments, resolved }, { after }) {
  const threads = reviewComments.filter(({ in_reply_to_id }) => !in_reply_to_id);
  const start = Number(after ?? 0);
  const end = start + 100;
  const nodes = threads.slice(start, end).map((comment) => ({
    id: threadId(comment),
    isResolved: resolved.has(comment.id),
    comments: { nodes: [{ id: comment.node_id }] },
  }));
  const pageInfo = { hasNextPage: end < threads.length, endCursor: String(end) };
  return { data: { repository: { pullRequest: { reviewThreads: { nodes, pageInfo } } } } };
}

/** It takes `contents: write`, whatever else the token may do. */
function setResolved({ reviewComments, resolved, canResolve }, { threadId: id }, mutation) {
  const comment = reviewComments.find((each) => threadId(each) === id);
  if (!comment) return refusal('NOT_FOUND', `Could not resolve to a node with the global id of '${id}'`);
  if (!canResolve) return refusal('FORBIDDEN', 'Resource not accessible by integration');
  if (mutation === 'resolveReviewThread') resolved.add(comment.id);
  else resolved.delete(comment.id);
  return { data: { [mutation]: { thread: { id } } } };
}

/** Undefined for an operation that it does not know. */
export function answerGraphql(state, { query, variables = {} }) {
  if (/viewer\s*{\s*login/.test(query)) return { data: { viewer: { login: state.user.login } } };
  if (/reviewThreads\(first: 100/.test(query)) return listThreads(state, variables);
  const [mutation] = /\b(un)?resolveReviewThread\b/.exec(query) ?? [];
  return mutation && setResolved(state, variables, mutation);
}
