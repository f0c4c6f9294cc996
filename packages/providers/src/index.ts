export type * from './models/provider.js';
