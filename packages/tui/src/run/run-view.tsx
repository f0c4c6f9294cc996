import { Box } from 'ink';
import type { ReactElement } from 'react';
import { Lines } from '../layout/lines.js';
import { contentWidth, MARGIN, meterReading } from '../layout/parts.js';
import type { WindowSize } from '../layout/use-window-size.js';
import type { RunProgress } from './run-progress.js';
import { sceneLines } from './scenes.js';

interface RunViewProps extends Readonly<WindowSize> {
  readonly progress: RunProgress;
  /** As from `Date.now()`; it turns the spinners and the clock. */
  readonly now: number;
}

export const FRAME_MS = 100;
const ROOM_FOR_A_GAP = 14;

/** One frame of what is under way. It never takes more than `rows`. */
export function RunView({ progress, columns, rows, now }: RunViewProps): ReactElement {
  const width = contentWidth(columns);
  const gap = rows >= ROOM_FOR_A_GAP ? 1 : 0;
  const height = Math.max(0, rows - 1 - gap);
  return (
    <Box
      flexDirection="column"
      paddingLeft={MARGIN.length}
      gap={gap}
      width={Math.min(columns, width + MARGIN.length)}
    >
      <Lines lines={sceneLines(progress, { width, height }, now).slice(0, height)} />
      <Lines lines={[meterReading(progress.usage, progress.elapsedMs(now), width)]} />
    </Box>
  );
}
