import { createRequire } from 'node:module';
import { join } from 'node:path';

/** Loads an item's ES module with Node itself, so that the test runner does not transform it. */
export const loadModule = (dir, path) => createRequire(import.meta.url)(join(dir, path));
