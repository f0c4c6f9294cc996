// A small change, and a scripted model that reviews it. Every free text can be set.
const PRICE = 'return cents - (cents * percent) / 100;';
const WRONG_PRICE = 'return cents - (cents * percent) / 10000;';

const cart = (price) => `export function discounted(cents, percent) {
  if (percent < 0) throw new RangeError('percent');
  ${price}
}

export function findUser(users, name) {
  return users.find((user) => user.name === name)${price === PRICE ? ' ?? null' : ''};
}
`;
const login = `import { findUser } from './cart.mjs';

export const mayEnter = (users, name) => findUser(users, name) !== null;
`;
export const BEFORE = { 'src/cart.mjs': cart(PRICE), 'src/login.mjs': login };
export const AFTER = { ...BEFORE, 'src/cart.mjs': cart(WRONG_PRICE) };

const changedLines = BEFORE['src/cart.mjs']
  .trimEnd()
  .split('\n')
  .flatMap((old, index) => {
    const line = AFTER['src/cart.mjs'].split('\n')[index];
    return line === old ? [` ${old}`] : [`-${old}`, `+${line}`];
  });
export const DIFF = `--- a/src/cart.mjs\n+++ b/src/cart.mjs\n@@ -1,8 +1,8 @@\n${changedLines.join('\n')}\n`;

const cite = (file, line) => ({ file, line, quote: AFTER[file].split('\n')[line - 1].trim() });
const GUARD = cite('src/cart.mjs', 2);
const OBJECTIONS = {
  discount: [
    'A discount is a hundred times too small',
    'discounted(1000, 10) gives 999, not 900.',
    'major',
    3,
  ],
  twin: ['The divisor of the discount is wrong', 'Ten percent off 1000 is 999.', 'major', 3],
  negative: ['A negative percent raises the price', 'discounted(1000, -10) charges more.', 'minor', 1],
  login: [
    'Anyone can log in under an unknown name',
    'mayEnter([], "eve") is true.',
    'fatal',
    3,
    'src/login.mjs',
  ],
};

/** `call` is from `describeCall`. The discount's first probe writes nothing, and the login's never does. */
export function shopAnswer({ schema, prompt, messages, ids }, say = String) {
  const isFirstTurn = messages.length === 2;
  const lookups = [
    { action: 'search', path: '', query: 'findUser', line: 1 },
    { action: 'read', path: 'src/login.mjs', query: '', line: 1 },
  ];
  if (schema === 'objections') {
    if (isFirstTurn) return { lookups, objections: [] };
    const names = prompt.includes('Lens: correctness') ? ['discount', 'negative'] : ['twin', 'login'];
    const objection = ([title, trigger, severity, line, file = 'src/cart.mjs']) => ({
      title: say(title),
      explanation: say('The old code guaranteed otherwise, and its callers still rely on that.'),
      trigger: say(trigger),
      severity,
      confidence: 0.9,
      citation: cite(file, line),
    });
    return { lookups: [], objections: names.map((name) => objection(OBJECTIONS[name])) };
  }
  if (schema === 'rulings') {
    if (isFirstTurn && ids.length > 1) return { lookups: lookups.slice(1), rulings: [], leads: [] };
    const textOf = (id) => prompt.slice(prompt.lastIndexOf(id)).slice(0, 60);
    const about = (name) => ids.find((id) => textOf(id).includes(OBJECTIONS[name][0].slice(0, 16)));
    const ruling = (id) => ({
      id,
      rationale: say(id === about('negative') ? 'The next line throws on it.' : 'Nothing guards it.'),
      verdict: id === about('negative') ? 'overruled' : 'upheld',
      citation: GUARD,
      sameAs: id === about('twin') ? about('discount') : null,
      fix: say(id === about('login') ? 'Return null for a missing user.' : 'Divide by 100.'),
      replacement: id === about('discount') ? `  ${PRICE}` : null,
    });
    return { lookups: [], rulings: ids.map(ruling), leads: [] };
  }
  const works = !isFirstTurn && !prompt.includes(OBJECTIONS.login[0]);
  return {
    lookups: [],
    path: 'probe.mjs',
    content: `import { writeFileSync } from 'node:fs';
import { discounted } from './src/cart.mjs';

${works ? '' : '// '}writeFileSync(process.env.REFUTE_OBSERVED, String(discounted(1000, 10)));
`,
    command: 'node probe.mjs',
    expected: '900',
    predicted: '999',
  };
}
