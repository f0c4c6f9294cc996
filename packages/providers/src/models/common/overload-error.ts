import { RefuteError } from '@refute/core';

/** The provider has too much to do. That takes longer to pass than other failures. */
export class OverloadError extends RefuteError {}
