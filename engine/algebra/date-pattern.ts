/** Longer names first, so that MONTH is not read as MON. */
const FIELDS = ['YYYY', 'YY', 'MONTH', 'MON', 'MM', 'DD', 'HH24', 'HH12', 'HH', 'MI', 'SS', 'FF', 'AM', 'PM'] as const;

export type DateField = Exclude<(typeof FIELDS)[number], 'HH' | 'PM'>;

export type DatePiece =
  /** `written` keeps the letter case, which a month's name follows, and the digits of `FF3`. */
  { readonly field: DateField; readonly written: string } | { readonly field?: undefined; readonly text: string };

export interface DatePattern {
  readonly text: string;
  readonly pieces: readonly DatePiece[];
}

const PIECE = new RegExp(`(FF[1-6]|${FIELDS.join('|')})|"([^"]*)"|([^a-z"]|[TZ])|([^])`, 'gi');

/** The pattern, or a sentence that says what is wrong with it. */
export function parseDatePattern(text: string): DatePattern | string {
  const pieces: DatePiece[] = [];
  const twelveHours = /[AP]M/i.test(text.replace(/"[^"]*"/g, ''));
  for (const [, written, quoted, plain, stray] of text.matchAll(PIECE)) {
    if (stray !== undefined) {
      const fields = 'YYYY YY MM MON MONTH DD HH24 HH12 AM MI SS FF';
      return `'${stray}' means nothing in the date pattern '${text}'. Use ${fields}, and double quotes around other letters.`;
    }
    pieces.push(written ? { field: fieldOf(written, twelveHours), written } : { text: quoted ?? plain ?? '' });
  }
  if (/HH(24|12)?:MM/i.test(text)) return `In the date pattern '${text}', MM is the month. Minutes are MI.`;
  return { text, pieces };
}

function fieldOf(written: string, twelveHours: boolean): DateField {
  const name = FIELDS.find((field) => written.toUpperCase().startsWith(field)) ?? 'FF';
  return name === 'HH' ? (twelveHours ? 'HH12' : 'HH24') : name === 'PM' ? 'AM' : name;
}

/** For a pattern that is known to be right. */
export function datePattern(text: string): DatePattern {
  const pattern = parseDatePattern(text);
  if (typeof pattern === 'string') throw new Error(pattern);
  return pattern;
}

export function hasField({ pieces }: DatePattern, ...fields: DateField[]): boolean {
  return pieces.some((piece) => piece.field !== undefined && fields.includes(piece.field));
}

export function hasDatePart(pattern: DatePattern): boolean {
  return hasField(pattern, 'YYYY', 'YY', 'MM', 'MON', 'MONTH', 'DD');
}

export function hasTimePart(pattern: DatePattern): boolean {
  return hasField(pattern, 'HH24', 'HH12', 'MI', 'SS', 'FF');
}

const PARTS: DateField[][] = [['YYYY', 'YY'], ['MM', 'MON', 'MONTH'], ['DD'], ['HH24', 'HH12'], ['MI'], ['SS'], ['FF']];

/** Why text cannot be read by this pattern, if it cannot. Any pattern can be written. */
export function whyUnreadable(pattern: DatePattern): string | undefined {
  const about = `The date pattern '${pattern.text}'`;
  const repeated = PARTS.find((part) => pattern.pieces.filter(({ field }) => field && part.includes(field)).length > 1);
  if (repeated) return `${about} has ${repeated[0]} twice.`;
  if (hasField(pattern, 'HH12') !== hasField(pattern, 'AM')) return `${about} needs HH12 and AM together, or HH24.`;
  if (hasDatePart(pattern) ? !hasField(pattern, 'YYYY', 'YY') : !hasTimePart(pattern)) return `${about} has no year.`;
  return undefined;
}
