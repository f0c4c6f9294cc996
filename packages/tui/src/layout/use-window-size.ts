import { useStdout } from 'ink';
import { useEffect, useReducer } from 'react';

export interface WindowSize {
  columns: number;
  rows: number;
}

/** A pseudo-terminal that nobody has sized says 0 by 0. */
export function windowSize({ columns, rows }: Partial<WindowSize>): WindowSize {
  return { columns: columns || 80, rows: rows || 24 };
}

export function useWindowSize(): WindowSize {
  const { stdout } = useStdout();
  const [, redraw] = useReducer((resizes: number) => resizes + 1, 0);
  useEffect(() => {
    stdout.on('resize', redraw);
    return () => void stdout.off('resize', redraw);
  }, [stdout]);
  return windowSize(stdout);
}
