import { Box, Static } from 'ink';
import { type ReactElement, useEffect, useState } from 'react';
import { Lines } from '../layout/lines.js';
import { contentWidth, MARGIN } from '../layout/parts.js';
import { useWindowSize } from '../layout/use-window-size.js';
import { closingLines } from '../report/closing-report.js';
import type { RunProgress } from './run-progress.js';
import { RunView } from './run-view.js';
import { milestoneLines } from './scenes.js';

export const FRAME_MS = 100;

/** A run from its start to its verdict, to mount in an Ink app of your own. */
export function LiveRun({ progress }: { readonly progress: RunProgress }): ReactElement {
  const { columns, rows } = useWindowSize();
  const [now, setNow] = useState(Date.now);
  const { report, milestones } = progress;
  useEffect(() => {
    const clock = report ? undefined : setInterval(() => setNow(Date.now()), FRAME_MS);
    return () => clearInterval(clock);
  }, [report]);

  const width = contentWidth(columns);
  const past = [...milestones, ...(report ? [report] : [])];
  return (
    <>
      <Static items={past}>
        {(item, index) => (
          <Box key={index} paddingLeft={MARGIN.length}>
            <Lines
              lines={
                'kind' in item
                  ? milestoneLines(progress, item, width)
                  : closingLines(item, width, { elapsedMs: progress.elapsedMs(now) })
              }
            />
          </Box>
        )}
      </Static>
      {report ? null : (
        <Box marginTop={1}>
          <RunView progress={progress} columns={columns} rows={rows - 2} now={now} />
        </Box>
      )}
    </>
  );
}
