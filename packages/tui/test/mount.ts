import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { expect, onTestFinished, vi } from 'vitest';

/** Mounts an Ink element in a window of this size, until the test ends. */
export function mount(element, { columns = 80, rows = 40 } = {}) {
  const app = render(null);
  onTestFinished(() => app.unmount());
  Object.defineProperties(app.stdout, { columns: { value: columns }, rows: { value: rows } });
  app.rerender(element);
  const frame = () => stripVTControlCharacters(app.lastFrame()).replace(/ +$/gm, '');
  return {
    frame,
    rerender: app.rerender,
    styledFrame: app.lastFrame,
    type: (keys) => app.stdin.write(keys),
    /** Waits until a frame shows all of these at once, and gives it. */
    shows: (...patterns) =>
      vi.waitFor(
        () => {
          for (const pattern of patterns) expect(frame()).toMatch(pattern);
          return frame();
        },
        { timeout: 45_000, interval: 20 },
      ),
  };
}
