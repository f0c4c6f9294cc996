export interface SourceFile {
  /** Relative to the root, with forward slashes, however the caller spelled it. */
  path: string;
  text: string;
}

export interface SearchMatch {
  file: string;
  line: number;
  text: string;
}

/**
 * A read-only view of a repository. A path that cannot be served (missing, a folder, binary, too large,
 * secret, outside the root) rejects with an error whose message says why, in words that a report can show.
 */
export interface Workspace {
  read(path: string): Promise<SourceFile>;
  /** Lines that hold `text` literally, at or below `path` if given. Bounded in number and width. */
  search(text: string, path?: string): Promise<SearchMatch[]>;
  /** The names in a folder ('' is the root); a folder's name ends in `/`. Bounded in number. */
  list(path: string): Promise<string[]>;
}
