import type { Setting } from './setting.js';
import { list, oneOf, onOff, repeated, seconds, text, wholeNumber } from './value-types.js';

const CHANGES = ['panel', 'review'] as const;
const RUNS = ['panel', 'review', 'verify', 'spar', 'adversarialize'] as const;
const REPORTS = [...RUNS, 'show'] as const;

const CLI = ['cli'] as const;
const CLI_AND_ACTION = ['cli', 'action'] as const;
const CLI_AND_CONFIG = ['cli', 'config'] as const;
const EVERYWHERE = ['cli', 'action', 'config'] as const;

const input = { group: 'Input', commands: CHANGES, frontends: CLI, type: text } as const;
const work = { group: 'Work', commands: ['adversarialize'], frontends: CLI, type: text } as const;
const refuters = { group: 'Refuters', commands: CHANGES, frontends: EVERYWHERE } as const;
const proof = { group: 'Proof', commands: ['review', 'verify'], frontends: CLI } as const;
const debate = { group: 'Debate', commands: ['spar'], frontends: CLI_AND_CONFIG, type: wholeNumber } as const;
const models = { group: 'Models', commands: RUNS, frontends: EVERYWHERE } as const;
const model = { ...models, type: text, value: 'model', namesModel: true } as const;
const debater = { ...model, commands: ['spar'], frontends: CLI_AND_CONFIG } as const;
const maker = { ...debater, commands: ['adversarialize'] } as const;
const cost = { group: 'Cost', commands: RUNS, frontends: CLI, type: text } as const;
const output = { group: 'Output', commands: REPORTS, frontends: CLI, type: onOff } as const;

/** Every setting, in the order of the help. `maxParts` is the flag `--max-parts`, and the input and key `max-parts`. */
// biome-ignore format: a table, with one setting to a row or two
export const SETTINGS = {
  pr: { ...input, commands: [...CHANGES, 'verify'], value: 'file', help: 'review a diff; - is standard input',
    per: { verify: { help: 'check only the findings on lines that this diff touches' } } },
  base: { ...input, commands: [...CHANGES, 'verify'], frontends: CLI_AND_CONFIG, value: 'ref',
    help: 'review the working tree against its merge base with this ref',
    per: {
      panel: { frontends: CLI },
      verify: { frontends: CLI, help: 'check only the findings on lines changed since the merge base with this ref' },
    } },
  staged: { ...input, commands: ['review'], type: onOff, help: 'review what is staged, and nothing of the working tree' },
  summary: { ...input, commands: ['review'], value: 'file',
    help: 'what the author says of the change, to be held against it; - is standard input' },
  full: { ...input, commands: ['review'], frontends: CLI_AND_ACTION, type: onOff, help: 'forget the last review, and read everything' },
  findings: { ...input, commands: ['panel'], value: 'file', help: 'test each finding as a claim; - is standard input' },
  ignore: { ...input, frontends: EVERYWHERE, type: repeated, value: 'glob', help: 'leave these files of a diff out' },
  maxDiffBytes: { ...input, frontends: EVERYWHERE, type: wholeNumber, value: 'n', default: 200_000,
    help: 'the size of one part of a diff' },
  maxParts: { ...input, frontends: EVERYWHERE, type: wholeNumber, value: 'n', default: 5,
    help: 'parts to review; the rest is named as omitted' },
  repo: { ...input, commands: RUNS, value: 'dir', help: 'the repository', default: 'the current one',
    per: {
      panel: { help: 'the repository in which to look things up', default: undefined, off: 'send nothing but the input' },
      review: { off: 'send nothing but the diff' },
    } },
  host: { ...input, commands: ['verify'], type: oneOf('claude', 'codex', 'copilot', 'antigravity'), value: 'agent',
    default: 'detected', help: 'who wrote the findings, so that another checks them' },

  context: { ...work, type: repeated, value: 'file', help: 'background for the worker' },
  setup: { ...work, value: 'command', help: 'prepares the scratch copy, which has no ignored files' },
  check: { ...work, value: 'command', help: 'tests the work, after the worker and after the reconciler' },
  checkTimeout: { ...work, type: seconds, value: 'seconds', default: 1800, help: 'for one run of the check' },
  patch: { ...work, value: 'file', default: "in refute's cache folder", help: 'save the patch here' },
  apply: { ...work, type: onOff, help: 'change your files, if the run finishes and the check passes' },
  allowCommands: { ...work, type: onOff, help: "run the ! commands of a task's skill" },

  refuters: { ...refuters, type: wholeNumber, value: 'n', short: 'n', default: 5, help: 'how many refuters',
    per: { panel: { help: 'take the first n lenses' }, review: { help: 'how many refuters share the lenses', default: 2 } } },
  lenses: { ...refuters, type: list, value: 'a,b',
    help: 'of correctness, evidence, edgecases, security, consistency, feasibility' },
  lensFile: { ...refuters, frontends: CLI_AND_ACTION, type: repeated, value: 'file.md', help: 'add a lens of your own' },
  threshold: { ...refuters, commands: ['panel'], type: wholeNumber, value: 'n', default: 'a majority',
    help: 'standing objections that refute' },
  examine: { ...refuters, commands: ['panel'], frontends: CLI_AND_CONFIG, type: onOff, default: true,
    help: 'let objections stand without cross-examination' },
  maxTurns: { ...refuters, commands: ['review'], type: wholeNumber, value: 'n', default: 12,
    help: 'rounds of look-ups in one conversation' },
  calibration: { ...refuters, commands: ['panel'], frontends: CLI_AND_ACTION, type: text, value: 'file',
    help: 'decide by weights from refute-eval calibrate' },

  prove: { ...proof, frontends: CLI_AND_ACTION, type: onOff, help: 'show each finding that would block by running it, in a sandbox' },
  proveTimeout: { ...proof, frontends: EVERYWHERE, type: seconds, value: 'seconds', default: 120, help: 'for one run of a probe' },
  mount: { ...proof, type: repeated, value: 'path', help: 'let probes read this too, such as a toolchain' },
  sandbox: { ...proof, type: onOff, default: true, help: 'run probes with all your rights, on a machine that is itself throwaway' },
  saveProofs: { ...proof, type: text, value: 'dir', help: 'write the probes that proved a finding here' },

  maxRounds: { ...debate, value: 'n', default: 'twice its findings, and 4 more', help: 'in one court' },
  courts: { ...debate, value: 'n', help: 'debate each finding in its own court, n at a time' },

  model: { ...model, short: 'm', conflicts: 'models', variable: 'REFUTE_MODEL', yieldsTo: ['models', 'host'],
    help: 'such as openai:NAME, anthropic:NAME, ollama:NAME, claude or vendor/NAME' },
  models: { ...model, commands: CHANGES, type: list, value: 'a,b', variable: 'REFUTE_MODEL', yieldsTo: ['model'],
    help: 'several models, dealt to the refuters in turn' },
  local: { ...models, frontends: CLI, type: onOff, help: 'run a small model in this process: no key, server or GPU' },
  examiner: { ...model, commands: CHANGES, help: 'the model that checks the objections' },
  antithesis: { ...debater, help: 'the model that challenges' },
  thesis: { ...debater, help: 'the model that defends or concedes' },
  synthesis: { ...debater, help: 'the model that decides' },
  auditor: { ...debater, help: 'the model that audits the debate' },
  worker: { ...maker, help: 'the model that does the task' },
  adversary: { ...maker, help: 'the model that attacks the result' },
  judge: { ...maker, help: 'the model that rules' },
  reconciler: { ...maker, help: 'the model that fixes accepted findings' },
  concurrency: { ...models, type: wholeNumber, value: 'n', default: 16, help: 'calls in flight in the whole run' },
  timeout: { ...models, type: seconds, value: 'seconds', help: 'for one call, which is tried twice' },
  maxOutputTokens: { ...models, type: wholeNumber, value: 'n', help: 'the most that one reply may take, thinking included' },

  budget: { ...cost, frontends: EVERYWHERE, type: wholeNumber, value: 'tokens',
    help: 'start no call that is expected to pass this total' },
  cache: { ...cost, frontends: CLI_AND_ACTION, value: 'dir',
    help: 'keep replies here, so that a second run pays only for what is new' },
  batchOut: { ...cost, value: 'file', help: 'write pending calls as an OpenAI batch file (needs a cache)' },
  batchIn: { ...cost, value: 'file', help: "read a batch's results into the cache, and go on" },
  dryRun: { ...cost, type: onOff, help: 'count targets, calls and tokens; needs no key' },

  format: { ...output, frontends: CLI_AND_CONFIG, yieldsTo: ['json', 'output'], type: oneOf('text', 'json', 'markdown', 'sarif'), value: 'format',
    default: "by the file's extension", help: 'of the report' },
  json: { ...output, frontends: CLI_AND_CONFIG, yieldsTo: ['format', 'output'], help: 'the same as the format json' },
  output: { ...output, type: text, value: 'file', short: 'o', help: 'write the report to this file' },
  logDir: { ...output, commands: ['verify'], type: text, value: 'dir',
    help: 'also save the JSON there, as goat-review-refuter.<random>.json' },
  plain: { ...output, frontends: CLI_AND_CONFIG, help: 'no live view, even on a terminal' },
  failOn: { ...output, commands: ['review', 'verify'], frontends: EVERYWHERE, type: oneOf('fatal', 'major', 'minor'),
    value: 'severity', default: 'major', help: 'the least severity that fails the run', per: { verify: { default: 'any finding' } } },
  fail: { ...output, default: true, help: 'always exit 0' },
} as const satisfies Record<string, Setting>;
