import { parseMemory, type ReviewMemory } from '@refute/core';
import { explain } from '../github/client.js';
import type { PullComments } from '../github/pull-comments.js';
import type { Redact } from '../step/log.js';
import { memoryLineIn, openMemoryLine, toMemoryLine } from './comment-memory.js';
import { createSeal } from './seal.js';

const WHOLE = 'so the whole change is reviewed.';

/** The last review of a pull request, which the summary comment holds. */
export interface PullMemory {
  /** Undefined where there is none that can be trusted. */
  load(): Promise<ReviewMemory | undefined>;
  /** The line for the summary comment. */
  store(memory: ReviewMemory): string | undefined;
}

export interface MemoryOptions {
  secret: string;
  redact: Redact;
  onNotice(text: string): void;
}

export function pullMemory(comments: PullComments, { secret, redact, onNotice }: MemoryOptions): PullMemory {
  const { owner, repo } = comments.github.repo;
  const seal = createSeal(secret, [`${owner}/${repo}`.toLowerCase(), comments.pull, comments.commentId]);
  const forget = (cause: string): undefined => void onNotice(cause);
  return {
    async load() {
      const summaries = await comments
        .summaries()
        .catch((error) =>
          forget(`The last review was not read, ${WHOLE} ${explain(error, '"pull-requests: read"')}`),
        );
      const lines = (summaries ?? []).map(({ body }) => memoryLineIn(body)).filter(Boolean);
      if (lines.length === 0) return undefined;
      const text = lines.map((line) => openMemoryLine(line, seal)).find(Boolean);
      if (!text)
        return forget(`The memory of the last review was edited, or signed with another key, ${WHOLE}`);
      try {
        return parseMemory(text);
      } catch {
        return forget(`The memory of the last review is from another version of refute, ${WHOLE}`);
      }
    },
    store(memory) {
      // Anyone who can read the comment can read the memory.
      const line = toMemoryLine(JSON.parse(redact(JSON.stringify(memory))), seal);
      return (
        line ??
        forget('The findings are too many for a comment to remember, so these files will be reviewed again.')
      );
    },
  };
}
