import { parseRange } from '../../../algebra/cells';
import {
  hasDatePart,
  hasField,
  hasTimePart,
  parseDatePattern,
  whyUnreadable,
  type DatePattern,
} from '../../../algebra/date-pattern';
import { EBCDIC_NAMES, iconv } from '../../../algebra/encodings';
import { CSV, FORMAT_TYPES, type FormatType } from '../../../algebra/storage';
import { sameName } from '../../../syntax/names';
import type { Schema } from '../../../syntax/schema';
import { value } from '../../../syntax/values';
import { textOfKey, type YamlNode } from '../../../syntax/yaml-tree';

/** Text that has to pass a test, which gives a sentence where it fails. */
function checked<T>(label: string, read: (text: string) => { value: T } | string): Schema<T> {
  return value(label, (node, report) => {
    const result = read(node.value);
    if (typeof result !== 'string') return result.value;
    report('bad-value', node.span, result);
    return undefined;
  });
}

export function character(pattern: RegExp, advice: string): Schema<string> {
  return checked('character', (written) => {
    const value = /^(\\t|tab)$/i.test(written) ? '\t' : written;
    return pattern.test(value) ? { value } : `Expected ${advice}, but found '${written}'.`;
  });
}

const wholeDate = (read: DatePattern): boolean => hasField(read, 'MM', 'MON', 'MONTH') && hasField(read, 'DD');
const PATTERN_NEEDS = {
  date: ['a year, a month and a day, and no time', (read: DatePattern) => wholeDate(read) && !hasTimePart(read)],
  time: ['a time and no date', (read: DatePattern) => !hasDatePart(read)],
  datetime: ['a whole date and a time', (read: DatePattern) => wholeDate(read) && hasTimePart(read)],
} as const;
export type Moment = keyof typeof PATTERN_NEEDS;

export function whyNoPatternFor(kind: Moment, pattern: DatePattern): string | undefined {
  const [wanted, fits] = PATTERN_NEEDS[kind];
  return fits(pattern) ? undefined : `The pattern '${pattern.text}' needs ${wanted}.`;
}

export function pattern(kind?: Moment): Schema<DatePattern> {
  return checked('date pattern', (written) => {
    const value = parseDatePattern(written);
    if (typeof value === 'string') return value;
    return whyUnreadable(value) ?? (kind && whyNoPatternFor(kind, value)) ?? { value };
  });
}

export const encoding = checked('encoding', (value) =>
  iconv.encodingExists(value)
    ? { value }
    : `There is no encoding '${String(value)}'. Common ones are utf-8, windows-1252 and utf-16, and for EBCDIC ${EBCDIC_NAMES.join(', ')}.`,
);

export const range = checked('range', (written) => {
  const value = parseRange(written);
  return value ? { value } : `Expected cells such as B3:F100, B3:F or B3, but found '${written}'.`;
});

export const names = checked('path', (written) => ({ value: written.split('/').filter(Boolean) }));

const MOST_ROOM = 1_000_000;

export const room = checked('whole number', (written) =>
  /^[1-9]\d*$/.test(written) && Number(written) <= MOST_ROOM
    ? { value: Number(written) }
    : `Expected a whole number from 1 to ${MOST_ROOM.toLocaleString('en')}, but found '${written}'.`,
);

/** As far as a half-written file tells. */
export function typeOfFormat(root: YamlNode): FormatType {
  return FORMAT_TYPES.find((type) => sameName(type, textOfKey(root, 'type')?.value ?? '')) ?? CSV.type;
}
