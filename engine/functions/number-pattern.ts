import type { Spelling } from '../algebra/storage';
import { refuse } from './built-in';

export interface NumberPattern {
  /** How many digits show before the point even where they are zeros. */
  readonly wholeDigits: number;
  readonly scale: number;
  readonly spelling: Spelling;
}

/**
 * Reads `9,999.00`, `#.###,##` or `9G.999D,00`. Of two different separators the last is the point. One alone is the
 * point too, unless it is repeated or is a comma with just three digits after it.
 */
export function numberPattern(pattern: string): NumberPattern {
  const marks = [...pattern.matchAll(/([DG])([.,' ])?|[.,' ]/gi)].map(({ 0: written, 1: letter, 2: given, index }) => ({
    role: letter?.toUpperCase(),
    character: given ?? (letter ? (/D/i.test(letter) ? '.' : ',') : written),
    index,
    digitsAfter: pattern.length - index - written.length,
  }));
  if (!/^[09#]+$/.test(pattern.replace(/[DG.,' ]/gi, '')))
    refuse(`'${pattern}' is not a number pattern such as '9,999.00'.`);
  const last = marks.at(-1);
  const groups =
    marks.length === 1
      ? last?.character === ',' && last.digitsAfter === 3
      : marks.at(-2)?.character === last?.character;
  const point = last && (last.role ? last.role === 'D' : !groups && /[.,]/.test(last.character)) ? last : undefined;
  const thousands = marks.find((mark) => mark !== point)?.character;
  const whole = pattern.slice(0, point?.index).replace(/[^09#]/g, '');
  const scale = point?.digitsAfter ?? 0;
  if (scale > 28) refuse(`The pattern '${pattern}' has more than 28 decimals.`);
  return {
    wholeDigits: whole.replace(/^[9#]+/, '').length,
    scale,
    spelling: { decimal: point?.character ?? (thousands === '.' ? ',' : '.'), thousands },
  };
}
