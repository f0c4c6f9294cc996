name: refute
description: Finds the bugs in a pull request and comments on each once, or checks the findings of another tool.
branding:
  icon: crosshair
  color: red

inputs:
  api-key:
    description: The key for the provider that the model names. For a server that needs no key, give "none".
  openrouter-api-key:
    description: Another name for api-key, which is never sent to a provider that a model's prefix names.
  base-url:
    description: An OpenAI-compatible server for models without a prefix, in place of OpenRouter.
  model:
    description: The model. A prefix such as "anthropic:" names its provider.
  models:
    description: Several models, separated by commas or lines, dealt to the refuters in turn. Wins over model.
  refuters:
    description: How many refuters. Two share the lenses in a review, and the panel has five, one for each lens.
  lenses:
    description: Which lenses, out of correctness, evidence, edgecases, security, consistency and feasibility.
  threshold:
    description: For the panel, how many standing objections refute. By default a majority does, or one upheld with a citation.
  ignore:
    description: Globs of files to leave out, separated by commas or lines.
  max-diff-bytes:
    description: The size of one part of the diff.
    default: "200000"
  budget:
    description: The most tokens that one run may spend. The default is 640000 for Claude, whose tokens are shorter.
    default: "400000"
  concurrency:
    description: The most calls to models in flight at once. Sixteen unless given.
  timeout:
    description: Seconds for one call to a model, which is tried twice. 300 unless given.
  findings:
    description: A file of findings from an earlier step, to check against the checkout instead of reviewing the diff.
  sarif-file:
    description: Where to write the result as SARIF.
  comment-id:
    description: Keeps this job's comments apart from those of another job on the same pull request.
  fail-on-refuted:
    description: Fail when the change is refuted, a finding stands, or no verdict is reached.
    default: "false"
  github-token:
    description: The token that reads the diff and writes the comments.
    default: ${{ github.token }}
  examiner:
    description: The model that checks the objections. The first model unless given.
  max-parts:
    description: How many parts of the diff to review. Five unless given. The rest is named as unread.
  lens-file:
    description: Markdown files with lenses of your own, separated by commas or lines.
  calibration:
    description: For the panel, a file of weights from refute-eval calibrate.
  cache:
    description: A folder that keeps replies, so that a second run pays only for what is new.
  max-output-tokens:
    description: The most that one reply may take, thinking included.
  mode:
    description: review finds every bug and remembers it between pushes. panel votes on whether the change is broken.
    default: panel
  fail-on:
    description: The least severity that refutes, out of fatal, major and minor. In a review it is major unless given.
  max-turns:
    description: In a review, the rounds of look-ups in one conversation. Twelve unless given.
  full:
    description: In a review, forget the last one and read everything.
  memory-key:
    description: A secret that signs a review's memory. The model's key unless given.
  prove:
    description: Show each finding that would block by running it in bubblewrap. Never for a fork's pull request.
  prove-timeout:
    description: Seconds for one run of a probe. 120 unless given.

outputs:
  outcome:
    description: refuted, survived, inconclusive or skipped. With findings, refuted means that a finding stands.
  kill-shot:
    description: The strongest standing objection or finding, on one line, or nothing. A model wrote it, so treat it as untrusted.
  score:
    description: For the panel, the mean confidence of the standing objections in the part with the kill shot, from 0 to 1.
  report:
    description: The path of the JSON report.

runs:
  using: node24
  main: bundle/index.mjs
