/** The most that a server may ask a run to wait. */
export const MOST_WAIT_SECONDS = 300;

/** `Retry-After` has seconds or a date, which is by the clock of the server's `Date`. */
export function secondsAsked(retryAfter?: string | null, date?: string | null): number | undefined {
  const given = retryAfter ?? '';
  const seconds = /^\d+$/.test(given)
    ? Number(given)
    : (Date.parse(given) - (Date.parse(date ?? '') || Date.now())) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}
