import type { JsonSchema, LLMReply } from '@refute/core';
import type { ProcessResult } from '../../system/process/run-process.js';
import type { Environment, Readiness } from '../common/provider.js';

export type AgentName = 'claude' | 'codex';

/** A client has no tools and works in an empty folder. A writer edits the files of its folder. */
export type AgentRole = 'client' | 'writer';

export interface AgentCall {
  role: AgentRole;
  /** '' leaves the choice to the program and its user. */
  model: string;
  system: string;
  prompt: string;
  schema: JsonSchema;
  /** Where the program runs. */
  cwd: string;
  /** A private folder, apart from `cwd`, for files that the command line names. */
  filesDir: string;
}

/** One agent program, as its user has set it up. */
export interface Agent {
  name: AgentName;
  /** The program's whole environment. */
  env: Environment;
  /** Keys, to be kept out of messages. */
  secrets: string[];
  /** The command that says whether it is logged in. */
  statusArgs: string[];
  readStatus(result: ProcessResult): Readiness;
  /** Writes the files that a call needs, and returns the arguments. The prompt goes on standard input. */
  prepare(call: AgentCall): Promise<string[]>;
  /** Throws a `RefuteError` when the program failed. */
  readReply(result: ProcessResult): LLMReply;
}

export const AGENT_HELP: Record<AgentName, { install: string; logIn: string }> = {
  claude: {
    install: 'Install Claude Code, then run `claude auth login`.',
    logIn: 'Run `claude auth login`, or set ANTHROPIC_API_KEY.',
  },
  codex: {
    install: 'Install the Codex CLI, then run `codex login`.',
    logIn: 'Run `codex login`, or set CODEX_API_KEY.',
  },
};
