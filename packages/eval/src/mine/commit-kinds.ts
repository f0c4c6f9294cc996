// What a commit is for, as far as its subject and its paths tell.

const CODE_ENDINGS =
  'c cc cjs clj cpp cs cts cu cxx dart erl ex exs go groovy h hpp hs java jl js jsx kt lua m mjs ml mm mts php pl py r rb rs scala sh sol sql svelte swift ts tsx vue zig';
const OTHER_FOLDERS =
  'test tests testing __tests__ __mocks__ spec e2e testdata fixtures doc docs documentation example examples vendor third_party node_modules dist .github';
const OTHER_FILES =
  '*.test.* *.spec.* *_test.* *_spec.* test_* test.* conftest.py *Test.java *Tests.cs *.stories.* *.d.ts *.min.js *.pb.go *.generated.*';

/** Git's pathspecs for the product's own code: no tests, documents, settings or other people's code. */
export const SOURCE_PATHS: readonly string[] = [
  ...CODE_ENDINGS.split(' ').map((ending) => `*.${ending}`),
  ...OTHER_FOLDERS.split(' ').map((folder) => `:(glob,exclude)**/${folder}/**`),
  ...OTHER_FILES.split(' ').map((name) => `:(glob,exclude)**/${name}`),
];

const CHORE_KINDS = 'chores?|docs?|tests?|style|ci|build|deps|release|lint|types';
/** Such as `docs: …`, `chore(deps): …` or `fix(ci): …`. */
const CHORE_PREFIX = new RegExp(
  `^\\W*(?:(?:${CHORE_KINDS})(?:\\([^)]*\\))?!?[:\\]]|\\w+\\((?:${CHORE_KINDS})\\))`,
  'i',
);
const CHORE_WORDS =
  /\b(?:revert(?:s|ed|ing)?|typos?|spelling|lint(?:er|ing)?|eslint|prettier|gofmt|ruff|mypy|pyright|pre-commit|reformat(?:ted)?|changelog|readme|docstrings?|flaky)\b|^bump\b/i;
/** Such as `fix tests` or `fixed the build`. */
const CHORE_FIX =
  /\bfix(?:e[sd]|ing)?:? (?:the |a |some |failing |broken |unit )*(?:tests?|ci|build|docs?|comments?|formatting|style|types|typing|type (?:errors?|hints?)|warnings?)\b/i;
const FIX_WORDS = /\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bug|regression)\b/i;

/** Reverts count as chores. */
export const isChore = (subject: string): boolean =>
  [CHORE_PREFIX, CHORE_WORDS, CHORE_FIX].some((pattern) => pattern.test(subject));

export const isFix = (subject: string): boolean => FIX_WORDS.test(subject) && !isChore(subject);

export const isRevert = (subject: string): boolean => /\brevert/i.test(subject);
