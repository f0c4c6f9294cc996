const MIB = 1024 * 1024;

/** Input past these is refused. */
export const LIMITS = {
  inputBytes: 64 * MIB,
  findings: 10_000,
  claimBytes: 100_000,
  replyBytes: 8 * MIB,
} as const;
