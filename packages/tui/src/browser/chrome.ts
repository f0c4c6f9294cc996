// The lines around the browser's detail: tabs, list and status line.
import type { Room } from '../layout/parts.js';
import { cell, fit, fitEnd, widest, widthOf } from '../layout/text.js';
import { accent, dim, inverse, mark, PAINT } from '../layout/theme.js';
import type { Browsing } from './browsing.js';
import type { ListEntry, Tab } from './entries.js';

/** Narrower than this, a row has no room for its place. */
const WIDE = 70;
const PROMPTS = {
  query: { label: 'Search:', keys: 'enter keep · esc clear' },
  reason: { label: 'Reason to dismiss:', keys: 'enter save · esc cancel' },
};

export function tabLine(tabs: readonly Tab[], current: Tab, width: number): string {
  const label = ({ name, amount }: Tab): string => fit(`${name} ${amount}`, width - 2);
  const fitting = (some: readonly Tab[]): boolean => some.map(label).join('   ').length + 2 <= width;
  // Those furthest from the current one give way.
  const shown = [...tabs];
  while (shown.length > 1 && !fitting(shown)) {
    if (shown.indexOf(current) < shown.length / 2) shown.pop();
    else shown.shift();
  }
  return shown
    .map((tab) => (tab === current ? accent.bold(`[${label(tab)}]`) : dim(` ${label(tab)} `)))
    .join(' ');
}

export function listLines(
  entries: readonly ListEntry[],
  selected: number,
  { width, height }: Room,
): string[] {
  const first = Math.max(0, Math.min(entries.length - height, selected - Math.floor(height / 2)));
  const third = Math.floor(width / 3);
  const shown = entries.slice(first, first + height);
  const outcomeWidth = Math.min(widest([...new Set(entries.map(({ outcome }) => outcome))]), third);
  const ageWidth = entries.some(({ age }) => age) ? 5 : 0;
  const severityWidth = width >= WIDE && entries.some(({ finding }) => finding) ? 6 : 0;
  const placeWidth =
    width < WIDE ? 0 : Math.min(widest(shown.map(({ place = '' }) => place)), Math.floor(width / 4));
  const titleWidth = width - outcomeWidth - ageWidth - severityWidth - 7 - (placeWidth && placeWidth + 1);
  return shown.map(({ outcome, tone, title, age = '', place = '', finding }, index) => {
    const isSelected = first + index === selected;
    const name = ` ${cell(title, titleWidth)} `;
    return [
      `${isSelected ? accent.bold('❯') : ' '} ${mark(tone)} ${PAINT[tone](cell(outcome, outcomeWidth))} `,
      (age === 'new' ? accent : dim)(cell(age, ageWidth)),
      dim(cell(finding?.severity ?? '', severityWidth)),
      isSelected ? inverse(name) : name,
      placeWidth > 0 ? ` ${dim(fitEnd(place, placeWidth))}` : '',
    ].join('');
  });
}

/** What is being typed, or a message, or the keys. `extraKeys` are those that the selected entry adds. */
export function statusLine(state: Browsing, extraKeys: readonly string[], width: number): string {
  if (state.typing) {
    const { label, keys } = PROMPTS[state.typing];
    const text = state[state.typing];
    const end = fitEnd(text, width - label.length - 3);
    const line = `${accent.bold(label)} ${end}${text.endsWith(' ') ? ' ' : ''}${inverse(' ')}`;
    const gap = width - widthOf(line) - keys.length;
    return gap > 1 ? line + ' '.repeat(gap) + dim(keys) : line;
  }
  if (state.message) return accent(fit(state.message, width));
  const search = state.query ? 'esc clear' : '/ search';
  const choices = [
    ['↑↓ j k select', 'space b scroll', '←→ f filter', search, ...extraKeys],
    ['↑↓', 'space scroll', 'f filter', search, ...extraKeys],
    ['j k', 'space b', 'f filter'],
  ].map((keys) => [...keys, 'q quit'].join(' · '));
  return dim(choices.find((keys) => keys.length <= width) ?? 'q quit');
}
