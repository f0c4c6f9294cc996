import {
  claimTarget,
  diffTarget,
  type Finding,
  findingTarget,
  type Location,
  memoryWorkspace,
  type Target,
  type Workspace,
} from '@refute/core';

/** `flawed` should be refuted and `sound` should survive. A `flawed` finding is a false one. */
export type Label = 'flawed' | 'sound';

export interface Labelled {
  /** Ids that agree up to `#` are related, and stay together in a sample or a fold. */
  id: string;
  label: Label;
}

/** One labelled thing to judge. It has exactly one of `claim`, `diff` and `finding`. */
export interface Item extends Labelled {
  split?: string;
  hard?: boolean;
  claim?: string;
  diff?: string;
  finding?: string;
  location?: Location;
  /** The repository, by path. */
  files?: Record<string, string>;
}

/** All that a model may see of an item: never its id or label. */
export interface Subject {
  target: Target;
  finding?: Finding;
  workspace?: Workspace;
}

export function subjectOf({ claim, diff, finding: title, location, files }: Item): Subject {
  const workspace = files && memoryWorkspace(files);
  if (title === undefined) {
    return { target: diff === undefined ? claimTarget(claim ?? '') : diffTarget(diff), workspace };
  }
  const finding = { title, ...(location && { location }) };
  return { target: findingTarget(finding), finding, workspace };
}
