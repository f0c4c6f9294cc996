import { MAX_LOOKUPS_READ } from '../evidence/allowance.js';
import { LOOKUPS_SCHEMA, readLookups } from '../evidence/lookups.js';
import { textOf } from '../json.js';
import { unusable } from '../llm/parse-reply.js';
import { objectOf, type ReplyFormat, STRING } from '../llm/schema.js';
import type { Lookup } from '../run/statements.js';
import type { Probe } from './sandbox.js';

export const MAX_TRIES = 3;

export const PROVER_BRIEF = `Show whether the item, a review finding, is true, by running the code. Write a probe: one new file, and a shell command that runs it from the repository's root, in any language, with or without the project's test runner. There is no network, and nothing can be installed.

- The probe calls the repository's real code, and writes what it saw to the file named by the environment variable REFUTE_OBSERVED: the one value that shows the flaw, such as 404 or TypeError, the same on every run. Exit codes and printed text decide nothing.
- "expected" is exactly what it writes on correct code, and "predicted" exactly what it writes if the finding is true. They must differ, and are fixed once anything has been observed.
- It runs on the code under review, and on a control that must show "expected". Call only what both have: prefer a caller that existed before to a new name.
- Where the flaw is a crash or an error, catch that one and write it. Let any other failure, such as an import's, end the probe with nothing written.
- Do not read the source as text, copy the code under test, mock away the flaw, or expect what the change sets out to alter. You may stub what lies outside the flaw, such as a network.
- Look up how the project imports and tests such code, unless you can already see it.

A probe that does not run is shown its output, and has ${MAX_TRIES} tries in all. If running cannot show the finding here, or it only objects to what the change intends, send an empty "command", and say why in a line, in "predicted".`;

export const PROBE_SHAPE =
  '{"lookups": [], "path": of the new file, "content", "command", "expected", "predicted"}. With look-ups, leave the rest empty.';

export const PROOF_EXAMINER_BRIEF = `You are a neutral examiner. The item is a review finding, with a probe that wrote one value on the code under review and another on a control. That is a proof only if both of these hold:
- The probe runs the repository's real code, on an input that can really occur, and writes what that code did. It does not read the source as text, copy the code, mock the flaw in, or tell the two sides apart in any other way.
- Its expected value is what the change intends, or what its callers need. A change is meant to alter something: a probe that expects the old behaviour there shows the change, not a flaw.

Uphold the item if both hold. Overrule it if either does not. If you cannot tell, it is unresolved.`;

export interface ProbeReply extends Probe {
  lookups: Lookup[];
  expected: string;
  predicted: string;
}

/** A model may give the number 900 for the text "900". */
const asText = (value: unknown): string =>
  typeof value === 'number' || typeof value === 'boolean' ? String(value) : textOf(value);

export const PROBE_FORMAT: ReplyFormat<ProbeReply> = {
  name: 'probe',
  schema: objectOf({
    lookups: LOOKUPS_SCHEMA,
    path: STRING,
    content: STRING,
    command: STRING,
    expected: STRING,
    predicted: STRING,
  }),
  read(answer) {
    if (typeof answer.command !== 'string' && !Array.isArray(answer.lookups))
      throw unusable('"command" must be a string');
    return {
      lookups: readLookups(answer.lookups, MAX_LOOKUPS_READ),
      path: textOf(answer.path),
      content: typeof answer.content === 'string' ? answer.content : '',
      command: textOf(answer.command),
      expected: asText(answer.expected),
      predicted: asText(answer.predicted),
    };
  },
};
