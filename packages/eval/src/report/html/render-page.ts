import { plot } from '@observablehq/plot';
import { type Block, inertText } from '@refute/core';
import { parseHTML } from 'linkedom';
import type { Page } from '../page.js';
import { planPlots } from './plots.js';
import { STYLE } from './style.js';

// The policy keeps the page from running or loading anything, whatever a model or an item wrote.
const SHELL = `<!doctype html><html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>refute evaluation</title><style>${STYLE}</style></head><body></body></html>`;

/** One page with its plots drawn as SVG. It is built as a DOM, so text stays text. */
export function renderPage({ head, points, figures, missed }: Page): string {
  const { document } = parseHTML(SHELL);

  function element(tag: string, children: unknown[], className?: string): unknown {
    const node = document.createElement(tag);
    if (className) node.className = className;
    for (const child of children) node.append(child);
    return node;
  }
  const row = (tag: string, cells: string[]): unknown =>
    element(
      'tr',
      cells.map((cell) => element(tag, [cell])),
    );

  function render(block: Block): unknown {
    switch (block.kind) {
      case 'heading':
        return element(`h${block.level}`, [block.text]);
      case 'text':
        return element(
          'p',
          block.label ? [element('b', [`${block.label}: `]), block.text] : [block.text],
          block.tone,
        );
      case 'verbatim':
        return element('pre', [block.text]);
      case 'table': {
        const body = element(
          'tbody',
          block.rows.map((cells) => row('td', cells)),
        );
        return element(
          'div',
          [element('table', [element('thead', [row('th', block.header)]), body])],
          'table',
        );
      }
      case 'details':
        return element('details', [element('summary', [block.summary]), ...block.blocks.map(render)]);
    }
  }

  document.body.append(
    element('header', head.map(render)),
    element(
      'section',
      planPlots(points).map((options) => plot({ ...options, document })),
      'plots',
    ),
    element('section', figures.map(render)),
    element('section', missed.map(render), 'missed'),
  );
  // The page may be printed into a workflow's log.
  return `${inertText(document.toString())}\n`;
}
