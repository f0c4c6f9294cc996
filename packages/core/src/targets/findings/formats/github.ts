import { textOf } from '../../../json.js';
import { inputError } from '../../input-text.js';
import { dig, type JsonFormat, listOf, locationOf } from '../format.js';

/** Review comments from GitHub's API; `gh api --paginate --slurp` wraps its pages in one more list. */
export const github: JsonFormat = {
  name: 'github',
  read(document) {
    if (dig(document, 'documentation_url') && dig(document, 'message') && !dig(document, 'path')) {
      throw inputError(
        'This is an error from GitHub, not review comments. Check the request that fetched it.',
      );
    }
    return listOf([document].flat(2), (comment) => 'diff_hunk' in comment)?.map((comment) => ({
      title: textOf(comment.body),
      // `position` is an offset in the diff, and `original_line` belongs to an older commit.
      location: locationOf(comment.path, comment.start_line ?? comment.line),
      // The hunk ends at the line that the comment is on.
      quote: textOf(comment.diff_hunk).split('\n').slice(1).at(-1)?.slice(1).trim(),
      original: comment,
    }));
  },
};
