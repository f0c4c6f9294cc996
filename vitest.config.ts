import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const REAL = '**/*.real.test.ts';

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@refute\/(\w+)$/, replacement: here('packages/$1/src/index.ts') },
      {
        find: '@refute/providers/flags',
        replacement: here('packages/providers/src/command/model-flags.ts'),
      },
      { find: '@refute/jobs/settings', replacement: here('packages/jobs/src/settings/index.ts') },
      { find: /^#testing\//, replacement: here('testing/') },
    ],
  },
  test: {
    setupFiles: ['testing/setup.ts'],
    // The default leaves a core idle, which on two cores doubles the time.
    maxWorkers: '100%',
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['**/*.test.{ts,tsx}'],
          exclude: ['**/node_modules/**', '**/data/**', REAL],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'real',
          include: [REAL],
          testTimeout: 900_000,
          hookTimeout: 1_800_000,
        },
      },
    ],
  },
});
