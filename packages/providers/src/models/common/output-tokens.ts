/** The output cap of a call, unless the user gives one. A model that thinks needs about this much. */
export const DEFAULT_OUTPUT_TOKENS = 8192;
