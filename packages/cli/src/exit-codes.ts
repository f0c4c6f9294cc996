export const EXIT = { pass: 0, fail: 1, 'no-verdict': 2, interrupted: 130 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
