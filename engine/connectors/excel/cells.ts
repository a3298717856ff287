/** A cell that is not empty. A number's text is as it is stored, and a moment's is ISO. */
export interface Cell {
  readonly kind: 'text' | 'number' | 'moment' | 'boolean' | 'error' | 'formula';
  readonly text: string;
  /** Set for a number that is shown as a code, with a digit for each zero of one such as `000-00-0000`. */
  readonly mask?: string;
  /** Set for a text that a formula gave. */
  readonly isComputed?: boolean;
}

/** What a cell's number format makes of a number. */
export type NumberStyle = 'number' | 'moment' | 'time' | 'elapsed' | { readonly mask: string };

export const KEPT_DIGITS = 15;
const DAY = 86_400_000;
const MOST_DAYS = 3_000_000;
const LAST_DAY = Date.UTC(10000, 0, 1);

/** The formats that a workbook need not declare, by ECMA-376 part 1, 18.8.30. */
export function builtInStyle(id: number): NumberStyle {
  if (id === 46) return 'elapsed';
  if ([18, 19, 20, 21, 32, 33, 45, 47].includes(id)) return 'time';
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? 'moment' : 'number';
}

export function styleOfCode(code: string): NumberStyle {
  const [, mask] = /^(?:\[[^\]<>=]*\])*(0(?:[-0 ]|\\[^\d]|"[^"\d]*")*0)(?:;|$)/.exec(code) ?? [];
  if (mask) return { mask: mask.replace(/["\\]/g, '') };
  if (/\[(h+|m+|s+)\]/i.test(code)) return 'elapsed';
  const bare = code.replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|general/gi, '');
  return /[yd]/i.test(bare) ? 'moment' : /[hs]/i.test(bare) ? 'time' : /m/i.test(bare) ? 'moment' : 'number';
}

export function numberCell(text: string, style: NumberStyle, startsIn1904: boolean): Cell {
  if (style === 'number') return { kind: 'number', text };
  if (typeof style === 'object') return { kind: 'number', text, mask: style.mask };
  const serial = Number(text);
  // A double has no room for more of a second.
  const milliseconds = Math.round(serial * DAY);
  const clock = (moment: number): string =>
    new Date(moment)
      .toISOString()
      .slice(11, 23)
      .replace(/\.?0*$/, (zeros) => (zeros[0] === '.' ? '' : zeros));
  if (!(serial >= 0 && serial < MOST_DAYS)) return { kind: 'number', text };
  if (style === 'elapsed')
    return {
      kind: 'moment',
      text: twoDigits(Math.floor(milliseconds / 3_600_000)) + clock(milliseconds).slice(2),
    };
  if (milliseconds < DAY && (style === 'time' || !startsIn1904)) return { kind: 'moment', text: clock(milliseconds) };
  // Excel takes 1900 for a leap year.
  if (!startsIn1904 && Math.floor(serial) === 60) return { kind: 'moment', text: '1900-02-29' };
  const moment = milliseconds + (startsIn1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, serial < 60 ? 31 : 30));
  if (moment >= LAST_DAY) return { kind: 'number', text };
  const date = new Date(moment);
  // This takes a fifth of the time of toISOString.
  const day = `${date.getUTCFullYear()}-${twoDigits(date.getUTCMonth() + 1)}-${twoDigits(date.getUTCDate())}`;
  return { kind: 'moment', text: milliseconds % DAY === 0 ? day : `${day} ${clock(moment)}` };
}

function twoDigits(number: number): string {
  return String(number).padStart(2, '0');
}

/** The digits that Excel shows of a number, with no exponent. Undefined where it has lost some before the point. */
export function shownNumber(stored: string): string | undefined {
  if (stored.length <= KEPT_DIGITS && !/e/i.test(stored)) return stored;
  const value = Number(stored);
  if (!(Math.abs(value) < 10 ** KEPT_DIGITS)) return undefined;
  const rounded = Number(value.toPrecision(KEPT_DIGITS));
  const [, sign, digits = '', power] = /^(-?)([\d.]+)e-(\d+)$/.exec(String(rounded)) ?? [];
  return power ? `${sign}0.${'0'.repeat(Number(power) - 1)}${digits.replace('.', '')}` : String(rounded);
}

/** Digits that its mask has no room for stand before it. */
export function masked(number: string, mask: string | undefined): string {
  if (!mask || !/^\d+$/.test(number)) return number;
  const room = mask.replace(/[^0]/g, '').length;
  const digits = number.padStart(room, '0');
  let at = digits.length - room;
  return digits.slice(0, at) + mask.replace(/0/g, () => digits.charAt(at++));
}

export function escapedCell(text: string): string {
  const code = (character: string): string => character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return text.replace(/_(?=x[\da-fA-F]{4})|[^\t\n\r -\uFFFD]/g, (character) => `_x${code(character)}_`);
}

/** A workbook writes a character that XML lacks as `_x000B_`. */
export function unescapedCell(text: string): string {
  return text.includes('_x')
    ? text.replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    : text;
}
