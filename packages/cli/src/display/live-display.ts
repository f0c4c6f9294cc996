import { printNotice } from '@refute/providers';
import type { LiveView } from '@refute/tui';
import type { Display } from './display.js';

export function liveDisplay(view: LiveView): Display {
  return {
    streams: true,
    onEvent: view.onEvent,
    notice: (message) => view.interject(() => printNotice(message)),
    close: async () => view.close(),
  };
}
