import type { Parser, Recipe } from './fields';
import { joined } from './words';

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'];
const DATE = new RegExp(
  String.raw`(?<![\p{L}\d]|\d[-./:])(?:(\d{8})|${['(\\d{1,4}|\\p{L}{3,})', '(\\d{1,2}|\\p{L}{3,})', '(\\d{1,4})'].join(
    String.raw`(?:st|nd|rd|th|er)?(?: de |[-./, 年月]{1,3})`,
  )}日?)(?![\d:]|[-./]\d)`,
  'gu',
);

const plain = (word: string): string => word.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** By the start of its name, in any of the languages. */
function monthFinder(): (word: string) => number | undefined {
  const names = LANGUAGES.flatMap((language) => {
    const format = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
    return Array.from({ length: 12 }, (_, at) => [plain(format.format(Date.UTC(2000, at))), at + 1] as const);
  });
  return (word) => {
    const start = plain(word);
    const months = new Set(
      [...names, ['mrz', 3] as const].flatMap(([name, month]) => (name.startsWith(start) ? month : [])),
    );
    return months.size === 1 ? [...months][0] : undefined;
  };
}

/** Only a year from 1800 to 2199 tells which end it is at. */
function eightDigits(digits: string, order: string): string[] {
  const parts = order === 'ymd' ? /^((?:1[89]|2[01])\d\d)(\d\d)(\d\d)$/ : /^(\d\d)(\d\d)((?:1[89]|2[01])\d\d)$/;
  return parts.exec(digits)?.slice(1) ?? [];
}

/** Neither the order of day and month nor a century is ever guessed. */
export function dateParser({ order, latestYear }: Recipe): Parser {
  const monthOf = monthFinder();
  const dateOf = (fields: readonly string[], own: string): string | undefined => {
    const [day = '', month = '', year = ''] = [...'dmy'].map((letter) => fields[own.indexOf(letter)]);
    if (!/^\d\d?$/.test(day) || !/^\d\d(\d\d)?$/.test(year)) return undefined;
    const latest = latestYear ?? 2099;
    const full = year.length === 4 ? Number(year) : latest - ((latest - Number(year)) % 100);
    const number = /^\d\d?$/.test(month) ? month : String(monthOf(month));
    const iso = `${String(full).padStart(4, '0')}-${number.padStart(2, '0')}-${day.padStart(2, '0')}`;
    if (full < 1 || new Date(`${iso}T00:00Z`).toJSON()?.slice(0, 10) !== iso) return undefined;
    return year.length === 2 && latestYear === undefined ? 'of some century' : iso;
  };
  return (written) => {
    const text = written.normalize('NFKC');
    for (let at = 0; ;) {
      DATE.lastIndex = at;
      const found = DATE.exec(text);
      if (!found) return 'invalid';
      const fields = found.slice(1).filter(Boolean);
      const isNamed = fields.some((field) => /\D/.test(field));
      const orders = order && !isNamed ? [order] : ['dmy', 'mdy', order ?? ''];
      const readings = found[1]
        ? ['ymd', ...orders].map((each) => dateOf(eightDigits(found[1] ?? '', each), each))
        : (/^\d{4}$/.test(fields[0] ?? '') ? ['ymd'] : orders).map((each) => dateOf(fields, each));
      const [standard, other] = new Set(readings.filter((each) => each !== undefined));
      if (other !== undefined || standard === 'of some century') return 'ambiguous';
      const around = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
      if (standard)
        return { parts: {}, standard, rest: joined(around.map((part) => part.replace(/^[ ,]+|[ ,]+$/g, ''))) };
      at = found.index + 1;
    }
  };
}
