import { existsSync } from 'node:fs';
import {
  claimTarget,
  type DiffFile,
  findingTarget,
  type PanelPlan,
  parseDiff,
  planDiff,
  RefuteError,
  type Workspace,
} from '@refute/core';
import {
  diffAgainstBase,
  diffExclusions,
  type GitWorkspace,
  openWorkspace,
  printNotice,
  readFindings,
  readText,
} from '@refute/providers';
import type { RepoFlags } from '../flags.js';

/** Enough of a diff's files to tell whether it belongs to a repository. */
const FILES_TO_SAMPLE = 20;
const MAX_PATH_LENGTH = 200;
const COMMAND_LIKE = /^(help|version|(ver[iyf]|doc[to]|adver)[a-z]*|spa[a-z]{1,2}|sh[ow]{1,3})$/i;

export interface InputFlags extends RepoFlags {
  pr?: string;
  base?: string;
  findings?: string;
  ignore?: string[];
  maxDiffBytes?: number;
  maxParts?: number;
}

export interface PanelInput {
  /** The parts of a diff depend on the model's context, which is known only later. */
  plan(contextTokens?: number): PanelPlan;
  workspace?: Workspace;
}

export async function namedRepository(dir: string): Promise<GitWorkspace> {
  const workspace = await openWorkspace(dir);
  if (!workspace)
    throw new RefuteError('input', `${dir} is not in a git repository. Give --repo a folder that is.`);
  return workspace;
}

async function repositoryOf(files: DiffFile[]): Promise<GitWorkspace | undefined> {
  const workspace = await openWorkspace('.');
  if (!workspace) return undefined;
  const sample = files.filter(({ hunks }) => hunks.length > 0).slice(0, FILES_TO_SAMPLE);
  const reads = await Promise.allSettled(sample.map(({ path }) => workspace.read(path)));
  return reads.filter(({ status }) => status === 'fulfilled').length * 2 >= sample.length
    ? workspace
    : undefined;
}

async function readDiff(flags: InputFlags, named: GitWorkspace | undefined): Promise<PanelInput> {
  const { pr = '', base, repo, ignore, maxDiffBytes, maxParts } = flags;
  const cwd = named?.root ?? '.';
  const text =
    base === undefined ? await readText(pr) : await diffAgainstBase(base, { cwd, onNotice: printNotice });
  const files = base !== undefined && text === '' ? [] : parseDiff(text);
  const home = named ?? (await (base === undefined ? repositoryOf(files) : openWorkspace(cwd)));
  const exclude = await diffExclusions(files, { ignore, cwd: home?.root, base });
  return {
    workspace: repo === false ? undefined : home,
    plan: (contextTokens) => planDiff(files, { maxBytes: maxDiffBytes, maxParts, exclude, contextTokens }),
  };
}

async function readClaim(words: string[]): Promise<string> {
  const [claim = '', ...rest] = words;
  // A mistyped command, or "help", would cost calls and then pass.
  if (rest.length > 0 || COMMAND_LIKE.test(claim)) {
    throw new RefuteError('input', `"${claim}" is no command; see --help. A claim is a sentence, in quotes.`);
  }
  if (claim === '-') return readText('-');
  if (/^[^\s/]*(\/[^\s/]+)*\.\w+$/.test(claim.slice(0, MAX_PATH_LENGTH)) && existsSync(claim)) {
    throw new RefuteError(
      'input',
      `${claim} is a file. Give it to --pr or --findings, or as a claim with "- < FILE".`,
    );
  }
  return claim;
}

export async function readPanelInput(words: string[], flags: InputFlags): Promise<PanelInput> {
  const sources = [words[0], flags.pr, flags.base, flags.findings].filter((source) => source !== undefined);
  if (sources.length !== 1) {
    throw new RefuteError(
      'input',
      'Give one of: a claim, --pr FILE, --base REF or --findings FILE. See --help.',
    );
  }
  const workspace = flags.repo ? await namedRepository(flags.repo) : undefined;
  if (flags.pr !== undefined || flags.base !== undefined) return readDiff(flags, workspace);
  const targets =
    flags.findings === undefined
      ? [claimTarget(await readClaim(words))]
      : (await readFindings(flags.findings)).findings.map(findingTarget);
  return { workspace, plan: () => ({ targets }) };
}
