// A run of each protocol on a scripted model, in which every free text can be set.
import {
  claimTarget,
  findingTarget,
  MockClient,
  memoryWorkspace,
  runAdversarialize,
  runPanels,
  runReview,
  runSpar,
  runVerify,
} from '@refute/core';
import { describeCall } from '#testing/model-server.js';
import { abstains, holds, objects } from '#testing/replies.js';

import { AFTER, DIFF, shopAnswer } from '#testing/shop-review.js';

const GUARD = { file: 'cart.js', line: 2, quote: 'if (!items) return 0;' };
const READ = { action: 'read', path: 'cart.js', query: '', line: 1 };
const workspace = memoryWorkspace({ 'cart.js': `function total(items) {\n  ${GUARD.quote}\n}\n` });

function answer({ schema, lens, prompt, ids, messages }, request, say) {
  const isCrash = messages[1].content.split('Findings that may')[0].includes('Crash');
  const argument = (text, extra) => ({
    lookups: [],
    explanation: say(text),
    citation: GUARD,
    leads: [],
    ...extra,
  });
  switch (schema) {
    case 'verdict':
      if (lens === 'security') return abstains();
      if (lens === 'consistency' || prompt.includes('String prices'))
        return holds({ explanation: say('Sound.') });
      return objects({
        ...(lens === 'correctness' && { severity: 'fatal', confidence: 0.95 }),
        explanation: say(`The long story of ${lens}.`),
        killShot: say(`The ${lens} shot.`),
      });
    case 'rulings': {
      if (messages.length === 2) return { lookups: [READ], rulings: [], leads: [] };
      const verdict = (index) => (index === 1 ? 'overruled' : 'upheld');
      const ruling = (id, index) => ({
        id,
        rationale: say(`Reason ${id}.`),
        verdict: verdict(index),
        citation: GUARD,
      });
      return { lookups: [], rulings: ids.map(ruling), leads: [] };
    }
    case 'antithesis':
      return argument('There is a guard.');
    case 'thesis':
      return argument('I have read it.', { stance: isCrash ? 'concede' : 'defend' });
    case 'synthesis':
      return argument('So be it.', { verdict: isCrash ? 'REFUTED' : 'UPHELD' });
    case 'audit': {
      const verdicts = { F1: 'GENUINE', F2: 'MANUFACTURED' };
      const row = (id) => ({ id, rationale: say(`Audited ${id}.`), risk: 'LOW', verdict: verdicts[id] });
      return { audit: request.schema.schema.properties.audit.items.properties.id.enum.map(row) };
    }
    case 'findings': {
      const finding = (problem) => ({
        file: 'cart.js',
        line: 2,
        problem: say(problem),
        fix: say('Mend it.'),
      });
      return { findings: ['No bound.', 'A dull name.'].map(finding) };
    }
    default: {
      const report = say(prompt.includes('accepted findings') ? 'Bounded it.' : 'Added a discount.');
      return { edits: [{ action: 'write', path: 'cart.js', newText: report }], report, done: true };
    }
  }
}

/** The port that `adversarialize` edits through, with one file whose versions are numbered. */
function oneFileWorktree(before, say) {
  let version = 0;
  const diff = async (from, to) =>
    from === to ? '' : `--- a/cart.js\n+++ b/cart.js\n@@ -1 +1 @@\n-version ${from}\n+version ${to}\n`;
  return {
    workspace,
    folder: '',
    edit: async () => void version++,
    snapshot: async () => ({ id: String(version), refused: [] }),
    diff,
    patch: diff,
    save: async () => 'work.patch',
    async run() {
      await before({ schema: 'check' });
      return {
        exitCode: version > 1 ? 0 : 1,
        output: `banner\n${say(version > 1 ? 'all pass' : '1 fails')}\n`,
      };
    },
  };
}

function scriptedSandbox(before, say) {
  return {
    description: 'node',
    async run({ content }, { kind }) {
      await before({ schema: 'run', side: kind });
      const value = kind === 'change' ? '999' : '900';
      return { observed: content.includes('// write') ? null : value, output: say('Ran.') };
    },
  };
}

/** `before` sees each call first, and may hold it back. `say` rewrites each free text. */
export function run(kind, { before = () => {}, say = String, ...options } = {}) {
  const client = new MockClient(async (request) => {
    const call = describeCall(request);
    await before(call, request);
    return kind === 'review' ? shopAnswer(call, say) : answer(call, request, say);
  });
  const findings = ['Crash on null', 'String prices'].map((title) => ({
    title: say(title),
    description: say(title),
    location: { file: 'cart.js', line: 2 },
  }));
  const settings = { model: say('vendor/tiny'), workspace, examine: true, ...options };
  const protocols = {
    claim: () => runPanels(client, { targets: [claimTarget(say('Every prime is odd.'))] }, settings),
    findings: () => runPanels(client, { targets: findings.map(findingTarget) }, settings),
    review: () =>
      runReview(client, DIFF, {
        ...settings,
        workspace: memoryWorkspace(AFTER),
        sandbox: scriptedSandbox(before, say),
      }),
    verify: () => runVerify(client, findings, settings),
    spar: () => runSpar(client, findings, settings),
    adversarialize: () =>
      runAdversarialize(client, say('Add a discount'), {
        ...settings,
        worktree: oneFileWorktree(before, say),
        check: say('npm test'),
      }),
  };
  return protocols[kind]();
}

export const KINDS = ['claim', 'findings', 'verify', 'spar', 'adversarialize', 'review'];

/** Long, wide, and full of what a terminal would obey. */
export const unruly = (text) =>
  `${text} 素数は奇数である👩‍👩‍👧 e\u0301\x1b[2J\x1b]0;title\x07\r\n\t\u202e\x9b${'x'.repeat(90)} ${'🙂 word '.repeat(12)}`;
