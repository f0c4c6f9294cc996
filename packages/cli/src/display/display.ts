import type { RunEvent } from '@refute/core';

/** Shows a run while it lasts. */
export interface Display {
  /** Whether it shows replies as they stream. */
  streams: boolean;
  onEvent(event: RunEvent): void;
  notice(message: string): void;
  /** Leaves the terminal as it found it. */
  close(): Promise<void>;
}
