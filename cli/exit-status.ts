/** The project is invalid, or the work failed or was cancelled. */
export const FAILED = 1;
export const WRONG_USAGE = 2;
