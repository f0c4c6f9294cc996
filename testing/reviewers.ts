// A small change, and a scripted model that reviews it.
import { MockClient, memoryWorkspace } from '@refute/core';

/** The diff that adds these files. */
export const adding = (files) =>
  Object.entries(files)
    .map(([path, text]) => {
      const lines = text.trimEnd().split('\n');
      const head = `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}`;
      return `${head}\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join('')}`;
    })
    .join('');

export const BEFORE = {
  'users.js':
    'export function findUser(id) {\n  if (!id) throw new Error("no id");\n  return users.get(id) ?? null;\n}\n',
  'auth.js': 'export function allowed(id) {\n  if (findUser(id) === null) return false;\n  return true;\n}\n',
};
export const AFTER = {
  ...BEFORE,
  'users.js': 'export function findUser(id) {\n  return users.get(id);\n}\n',
  'price.js': 'export const share = (total, people) =>\n  total / people;\n',
};
export const DIFF = `diff --git a/users.js b/users.js
--- a/users.js
+++ b/users.js
@@ -1,4 +1,3 @@
 export function findUser(id) {
-  if (!id) throw new Error("no id");
-  return users.get(id) ?? null;
+  return users.get(id);
 }
${adding({ 'price.js': AFTER['price.js'] })}`;

export const workspace = memoryWorkspace(AFTER);

export const LOOKUP = { file: 'users.js', line: 2, quote: 'return users.get(id);' };
export const DIVISION = { file: 'price.js', line: 2, quote: 'total / people;' };
export const CALLER = { file: 'auth.js', line: 2, quote: 'if (findUser(id) === null) return false;' };
export const DELETED_GUARD = { file: 'users.js', line: 2, quote: 'if (!id) throw new Error("no id");' };

export const objection = (title, citation, extra = {}) => ({
  title,
  explanation: `Why: ${title}.`,
  trigger: `When: ${title}.`,
  severity: 'major',
  confidence: 0.8,
  citation,
  ...extra,
});

export const raises = (...objections) => ({ lookups: [], objections });

/** The items of an examiner's request, each with its title. */
export const itemsOf = ({ messages }) =>
  [...messages[1].content.matchAll(/^Item (\S+):\n.*\n(.*)/gm)].map(([, id, title]) => ({ id, title }));

/**
 * `refuters` gives each role's reply, or a function of the request; any other raises nothing.
 * `rule` gives what differs from "upheld" for an item's title; `idOf` finds another item by its title.
 */
export function reviewers({ refuters = {}, rule = () => ({}), leads = [], probe } = {}) {
  return new MockClient((request) => {
    if (request.schema.name === 'probe') return probe(request);
    if (request.schema.name === 'objections') {
      const reply = refuters[request.speaker.role] ?? raises();
      return typeof reply === 'function' ? reply(request) : reply;
    }
    const items = itemsOf(request);
    const idOf = (wanted) => items.find(({ title }) => title === wanted)?.id;
    const rulings = items.map(({ id, title }) => ({
      id,
      rationale: 'Checked.',
      verdict: 'upheld',
      citation: null,
      ...rule(title, { idOf, request }),
    }));
    return { lookups: [], rulings, leads };
  });
}

export const callsFor = (client, schema) => client.calls.filter((call) => call.schema.name === schema);
export const textOf = ({ messages }) => messages.map(({ content }) => content).join('\n');
export const statuses = ({ findings }) => findings.map(({ title, status }) => `${title}: ${status}`);
