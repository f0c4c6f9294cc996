import type { DiffFile, OmittedFile } from './diff-file.js';
import { isNotebook, withoutOutputs } from './notebook.js';
import { isAssetPath, isCodePath, isSourcePath } from './path-kinds.js';
import { reasonFromPath } from './path-rules.js';
import { isSecretPath } from './secret-path.js';

const LFS_CHANGE = /^[-+]oid sha256:[\da-f]{64}$/m;
const NOT_LFS_LINE = /^[-+](?!version https:\/\/|oid sha256:[\da-f]{64}$|size \d+$)/m;
const SUBMODULE_EDIT = /^\+Subproject commit \w+-dirty$|^Submodule .* contains modified content/m;
const SUBMODULE_MOVE = /^\+Subproject commit \w+$|^Submodule .* \w+\.{2,3}\w+/m;

/** A file less what no model may see, and marked where its lines are not the whole of its change. */
export function screenFile(file: DiffFile): DiffFile {
  const { path, oldPath = path, hidden, hunks, notes = [] } = file;
  if (isSecretPath(path) || isSecretPath(oldPath)) {
    // A name must not be enough to get code through unread.
    const isCode = isCodePath(path) || isCodePath(oldPath);
    return { ...file, hunks: [], hidden: isCode ? 'secret-name' : 'secret' };
  }
  if (hidden === 'binary' && (isSourcePath(path) || isSourcePath(oldPath)))
    return { ...file, hidden: 'not-text' };
  if (hidden) return file;

  const shown = hunks.length > 1 ? '' : (hunks[0]?.body ?? notes.join('\n'));
  if (LFS_CHANGE.test(shown)) {
    const reason = isAssetPath(path) ? 'binary' : 'lfs';
    return NOT_LFS_LINE.test(shown) ? { ...file, incomplete: reason } : { ...file, hidden: reason };
  }
  if (SUBMODULE_EDIT.test(shown)) return { ...file, incomplete: 'submodule' };
  // Like a new version of a dependency: the step is reviewed, and the code that it brings is not.
  if (SUBMODULE_MOVE.test(shown)) return { ...file, incomplete: 'vendored' };
  return isNotebook(path) ? withoutOutputs(file) : file;
}

/** Why a screened file goes to no refuter, if so. */
export function reasonToDrop({ path, oldPath = path, hidden }: DiffFile): OmittedFile['reason'] | undefined {
  if (hidden === 'binary' || hidden === 'no-content') return hidden;
  // Moving source into `vendor/` must not take it out of review.
  return (reasonFromPath(oldPath) && reasonFromPath(path)) ?? hidden;
}
