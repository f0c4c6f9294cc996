import { Box, Transform } from 'ink';
import type { ReactElement } from 'react';

/**
 * Lines that are laid out already, each of which takes exactly one row. They go in through a transform because Ink
 * measures any text that it is given, slowly, and remembers it for the life of the process.
 */
export function Lines({ lines }: { readonly lines: readonly string[] }): ReactElement {
  return (
    <Box flexDirection="column" flexShrink={0}>
      {lines.map((line, row) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row is its position
        <Transform key={row} transform={() => line}>
          .
        </Transform>
      ))}
    </Box>
  );
}
