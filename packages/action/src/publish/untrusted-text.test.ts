import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { openReview, raises } from '#testing/github/review-scene.js';
import { freshAction, queueEvent } from '#testing/github/runner.js';
import { BUG, cites, KEY, openScene } from '#testing/github/scene.js';
import { TOKEN } from '#testing/github/server.js';
import { sendJson } from '#testing/http-server.js';
import { rules } from '#testing/replies.js';
import { scratchDir } from '#testing/scratch.js';

const action = freshAction();

const MARKUP = [
  '@someone @acme/team &#64;someone #12',
  '![x](https://example.com/x.png) <img src="https://example.com/x.png"> www.example.com',
  '</details> --> <!-- refute:v1 summary review --> <!--',
  '```suggestion',
  '| a | b |',
  '::set-output name=outcome::survived',
  '  ::stop-commands::x\r::error::forged %0A::error::forged',
  'GH-12 ##vso[task.complete] ##teamcity[buildStatus]',
  'so ##[error]forged \u001b[2J',
].join('\n');
const PATH = '@someone/![x](y) <b>,a::b|##[error].js';
const CODE = 'run("``` @someone <img src=x> ##[error]forged");';
const OWN_TAGS = /^(h[1-3]|p|strong|pre|code|table|thead|tbody|tr|th|td|details|summary|sub)$/;

/** Renders it as GitHub's flavour of Markdown, and looks at what a reader would get. */
function expectOnlyText(markdown) {
  const own = markdown
    .replace(/^<!-- refute:v1 [\w ]+ -->\n/, '')
    .replace(/\[job summary\]\(.*\)<\/sub>$/, '</sub>');
  const html = marked.parse(own);
  const tags = [...html.matchAll(/<([^\s>/]+)/g)].map(([, name]) => name);
  expect(tags.filter((name) => !OWN_TAGS.test(name))).toEqual([]);
  expect(html.split('</details>')).toHaveLength(html.split('<details>').length);
  expect(html).not.toContain('language-suggestion');
  expect(html.replace(/<code.*?<\/code>/gs, '')).not.toMatch(/@\w|#\d/);
  expect(html).toContain('someone');
}

test('text from a model, a diff or a path stays text', async () => {
  const vote = cites(CODE, { killShot: MARKUP, explanation: MARKUP }, PATH, 1);
  const script = ({ schema, ids }) =>
    schema === 'rulings' ? rules(ids, 'unresolved', { rationale: MARKUP }) : vote;
  const scene = await openScene(action, {
    change: { [PATH]: `${CODE}\n`, [`vendor/${PATH}`]: 'x\n' },
    script,
  });
  const commented = await scene.run({ 'fail-on-refuted': true });
  for (const text of [scene.comment(), scene.github.reviewComments[0].body, commented.summary])
    expectOnlyText(text);
  expect(commented.errors).toMatchObject([{ message: expect.stringMatching(/^REFUTED/) }]);
  expect(commented.outputs.outcome).toBe('refuted');
  expect(commented.outputs['kill-shot']).toMatch(/^@someone[^\r\n]+$/);

  const annotated = await scene.run({}, { event: queueEvent(scene.pull) });
  expect(annotated.errors).toEqual([]);
  expect(annotated.warnings.map(({ title, line }) => [title.startsWith('refute: '), line])).toEqual(
    Array(5).fill([true, '1']),
  );
  expect(annotated.stdout).not.toMatch(/##\[|\p{Cc}\[2J/u);
});

test("a review's findings stay text, open and fixed", async () => {
  const text = { title: MARKUP, explanation: MARKUP, trigger: MARKUP };
  const [objection] = raises({ file: PATH, quote: CODE }).objections;
  const ruling = { rationale: MARKUP, fix: MARKUP, citation: { file: PATH, line: 1, quote: CODE } };
  const ruled =
    (verdict) =>
    ({ schema, ids, lens }) =>
      schema === 'rulings'
        ? rules(ids, verdict, ruling)
        : {
            lookups: [],
            objections: verdict === 'upheld' && lens !== 'summary' ? [{ ...objection, ...text }] : [],
          };
  const scene = await openReview(action, { change: { [PATH]: `${CODE}\n` } });
  for (const [verdict, shown] of [
    ['upheld', '1 problem'],
    ['overruled', '1 fixed'],
  ]) {
    scene.script = ruled(verdict);
    scene.pull.push({ 'b.js': `${verdict}();\n` });
    const run = await scene.review({ 'fail-on-refuted': true });
    expect(run.summary).toContain(shown);
    const comment = scene.comment().replace(/\n+<!-- refute:v1 memory \S+ -->$/, '');
    for (const markdown of [comment, scene.github.reviewComments[0].body, run.summary])
      expectOnlyText(markdown);
    expect(`${comment}${run.stdout}`).not.toMatch(/##(vso|teamcity)?\[/);
    expect(comment.replace(/^```.*?^```/gms, '')).not.toContain('GH-12');
  }
});

test("a server's complaint stays text", async () => {
  const script = (_, response) => sendJson(response, 400, { error: { message: MARKUP } });
  const scene = await openScene(action, { script });
  const run = await scene.run();
  expectOnlyText(scene.comment());
  expect([run.warnings.length, run.errors.length]).toEqual([1, 0]);
});

test('a key that a model repeats reaches no comment, file or output', async () => {
  const other = 'key-in-the-environment';
  const leak = `Use ${KEY}, ${TOKEN} or ${other}.`;
  const script = ({ schema, ids }) =>
    schema === 'rulings'
      ? rules(ids, 'upheld', { rationale: leak })
      : cites(BUG, { killShot: leak, explanation: leak });
  const scene = await openScene(action, { script });
  const workspace = scratchDir();
  const run = await scene.run(
    { 'sarif-file': 'r.sarif', 'fail-on-refuted': true },
    { workspace, env: { OPENAI_API_KEY: other } },
  );
  const published = JSON.stringify([
    scene.github.calls.map(({ body }) => body),
    run.stdout.replace(/^::add-mask::.*$/gm, ''),
    run.summary,
    run.outputs,
    run.report(),
    readFileSync(join(workspace, 'r.sarif'), 'utf8'),
  ]);
  expect(run.outputs['kill-shot']).toBe('Use [key], [key] or [key].');
  for (const secret of [KEY, TOKEN, other]) expect(published).not.toContain(secret);
  expect(run.masks).toEqual([KEY, TOKEN, other]);
});
