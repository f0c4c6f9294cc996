// GitHub's rules for the operations that the Action uses, under their ids in its OpenAPI description.
export const REPOSITORY = 'acme/shop';
export const PULL_NUMBER = 7;
export const MAX_BODY_LENGTH = 65_536;
const MAX_DIFF_FILES = 300;
const MAX_DIFF_LINES = 20_000;
const MAX_LISTED_FILES = 3000;

const REPO = `/repos/${REPOSITORY}`;
const PULL = `${REPO}/pulls/${PULL_NUMBER}`;
const ISSUE = `${REPO}/issues/${PULL_NUMBER}`;

export const NOT_FOUND = { status: 404, body: { message: 'Not Found' } };
export const FORBIDDEN = { status: 403, body: { message: 'Resource not accessible by integration' } };
export const invalid = (...errors) => ({ status: 422, body: { message: 'Unprocessable Entity', errors } });
const TOO_LARGE = {
  status: 406,
  body: { message: 'Sorry, the diff exceeded the maximum size.', errors: [{ code: 'too_large' }] },
};
const BAD_BODY = invalid('Body is blank, or too long (maximum is 65536 characters)');

const isGoodBody = (body) => Boolean(body?.trim()) && body.length <= MAX_BODY_LENGTH;

function page(items, url) {
  const size = Math.min(100, Number(url.searchParams.get('per_page') ?? 30));
  const number = Number(url.searchParams.get('page') ?? 1);
  const next = new URL(url);
  next.searchParams.set('page', String(number + 1));
  const headers = number * size < items.length ? { link: `<${next}>; rel="next"` } : {};
  return { body: items.slice((number - 1) * size, number * size), headers };
}

function diffOf(pull, head) {
  const text = pull.diff(head);
  const isTooLarge = pull.files(head).length > MAX_DIFF_FILES || text.split('\n').length > MAX_DIFF_LINES;
  return isTooLarge ? TOO_LARGE : { text };
}

function createReview({ pull, reviews, reviewComments, user, nextId }, { body: review }) {
  const { commit_id = pull.head, event, body, comments = [] } = review;
  if (!pull.commits.includes(commit_id)) return invalid('The commit is not part of the pull request');
  if (!isGoodBody(body) || !comments.every((comment) => isGoodBody(comment.body))) return BAD_BODY;
  // One wrong line fails all of it.
  if (!comments.every((comment) => pull.isInHunk(commit_id, comment)))
    return invalid('Line could not be resolved');
  if (comments.some(({ start_line, line }) => start_line >= line))
    return invalid('The start line must precede the end line');
  const saved = { id: nextId(), user, body, commit_id, state: event ? 'COMMENTED' : 'PENDING' };
  reviews.push(saved);
  // Nobody sees a review that was never submitted.
  for (const { path, line, start_line, side = 'RIGHT', body } of event ? comments : []) {
    const id = nextId();
    reviewComments.push({
      id,
      node_id: `PRRC_${id}`,
      user,
      path,
      side,
      body,
      original_line: line,
      original_start_line: start_line ?? null,
      original_commit_id: commit_id,
    });
  }
  return { body: saved };
}

function editComment(comments, { params: [id], body: { body } }) {
  const comment = comments.find((each) => each.id === Number(id));
  if (!comment) return NOT_FOUND;
  return isGoodBody(body) ? { body: Object.assign(comment, { body }) } : BAD_BODY;
}

/** Each has a method and a path, and gives its answer from the server's state and the request. */
export const ROUTES = {
  'users/get-authenticated': ['GET /user', ({ user }) => (user.type === 'Bot' ? FORBIDDEN : { body: user })],
  'pulls/get': [
    `GET ${PULL}`,
    ({ pull }, { wantsDiff }) =>
      wantsDiff
        ? diffOf(pull, pull.head)
        : {
            body: {
              head: { sha: pull.head },
              base: { sha: pull.base },
              changed_files: pull.files(pull.head).length,
            },
          },
  ],
  'pulls/list-files': [
    `GET ${PULL}/files`,
    ({ pull }, { url }) => page(pull.files(pull.head).slice(0, MAX_LISTED_FILES), url),
  ],
  'repos/compare-commits': [
    `GET ${REPO}/compare/(\\w+)\\.\\.\\.(\\w+)`,
    ({ pull }, { wantsDiff, params: [base, head] }) => {
      if (base !== pull.base || !pull.commits.includes(head)) return NOT_FOUND;
      return wantsDiff ? diffOf(pull, head) : { body: { files: pull.files(head).slice(0, MAX_DIFF_FILES) } };
    },
  ],
  'git/get-tree': [
    `GET ${REPO}/git/trees/(\\w+)`,
    ({ pull }, { url, params: [sha] }) => {
      const tree = pull.tree(sha, url.searchParams.has('recursive'));
      return { body: { sha, truncated: false, tree } };
    },
  ],
  'git/get-blob': [
    `GET ${REPO}/git/blobs/(\\w+)`,
    ({ pull }, { params: [sha] }) => ({
      body: { sha, encoding: 'base64', content: pull.blob(sha).toString('base64') },
    }),
  ],
  'issues/list-comments': [`GET ${ISSUE}/comments`, ({ comments }, { url }) => page(comments, url)],
  'issues/create-comment': [
    `POST ${ISSUE}/comments`,
    ({ comments, user, nextId }, { body: { body } }) => {
      if (!isGoodBody(body)) return BAD_BODY;
      comments.push({ id: nextId(), user, body });
      return { status: 201, body: comments.at(-1) };
    },
  ],
  // A token that can write may edit anyone's comment.
  'issues/update-comment': [
    `PATCH ${REPO}/issues/comments/(\\d+)`,
    ({ comments }, request) => editComment(comments, request),
  ],
  'pulls/update-review-comment': [
    `PATCH ${REPO}/pulls/comments/(\\d+)`,
    ({ reviewComments }, request) => editComment(reviewComments, request),
  ],
  'pulls/list-review-comments': [
    `GET ${PULL}/comments`,
    ({ pull, reviewComments }, { url }) => {
      const { body, headers } = page(reviewComments, url);
      return { body: body.map((comment) => ({ ...comment, line: pull.lineNow(comment) })), headers };
    },
  ],
  'pulls/create-review': [`POST ${PULL}/reviews`, createReview],
};
