import type { Answers, Question } from './types';

/** One way in which a file may write its numbers, or its dates. */
export interface Spelling {
  readonly answers: Answers;
  /** The value as the language shows it, or undefined where the text is none. */
  read(text: string): string | undefined;
}

export interface Values {
  readonly name: string;
  /** The distinct texts that are not empty. */
  readonly texts: readonly string[];
}

const MARKS = [['.'], [','], ['.', ','], [',', '.'], ['.', "'"], [',', ' '], ['.', ' ']] as const;

/** `007` and `+49` are no numbers here, because as numbers they would lose something. */
export function numberSpellings({ decimal, thousands }: Answers): Spelling[] {
  const isSaid = decimal !== undefined || thousands !== undefined;
  const said = [[decimal ?? (thousands === '.' ? ',' : '.'), thousands] as const];
  return (isSaid ? said : MARKS).map(([point, group]) => {
    const grouped = group ? String.raw`|[1-9]\d{0,2}(?:[${group === ' ' ? String.raw`\p{Zs}` : group}]\d{3})+` : '';
    const pattern = new RegExp(String.raw`^(-?)(0|[1-9]\d*${grouped})(?:[${point}](\d+))?$`, 'u');
    return {
      answers: { decimal: point, thousands: group },
      read(text) {
        const [, sign, whole, fraction] = pattern.exec(text) ?? [];
        return whole && `${sign}${whole.replace(/\D/g, '')}${fraction ? `.${fraction}` : ''}`;
      },
    };
  });
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const ISO = ['yyyy', 'mm', 'dd'];
const ORDERS = ['dd mm yyyy', 'mm dd yyyy', 'dd mm yy', 'mm dd yy', 'yy mm dd'];
const DATE = /^(\d{1,4}|[a-z]{3,9})([-./ ])(\d{1,2}|[a-z]{3,9})[-./, ]+(\d{1,4})(?:[ T](.+))?$/i;
const TIME = /^([01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,6})?)?(?:Z|[+]00:00)?$/;
export const TWELVE_HOURS = /\b(1[0-2]|0?[1-9]):[0-5]\d(?::[0-5]\d)? ?[ap]m$/i;

/** ISO dates are read whatever the pattern is. Dates with slashes say nothing about the order of those with dots. */
export function dateSpellings({ date }: Answers, examples: readonly string[], isTwelveHours: boolean): Spelling[] {
  const separators = [...new Set(examples.flatMap((example) => DATE.exec(example)?.[2] ?? []))];
  const all = separators.flatMap((separator) => ORDERS.map((order) => order.replaceAll(' ', separator)));
  const patterns = date === undefined ? ['text', ...all] : [date];
  return patterns.map((pattern) => {
    const order = pattern.toLowerCase().match(/yyyy|yy|dd|mm|mon/g) ?? [];
    return {
      answers: { date: pattern },
      read(text) {
        const isPacked = /^\w+$/.test(pattern) && pattern !== 'text' && text.length === pattern.length;
        const packed = isPacked
          ? order.map((part) => text.substr(pattern.toLowerCase().indexOf(part), part.length))
          : [];
        const [, first, separator = '', second, third, time] = DATE.exec(text) ?? [];
        const parts = first && second && third ? [first, second, third] : packed;
        const iso = dateOf(parts, ISO);
        const isOwn = separators.length < 2 || pattern.includes(separator) || /[a-z]{3}/i.test(`${first}${second}`);
        const day = iso ?? (isOwn ? dateOf(parts, order) : undefined);
        if (!day || time === undefined) return day;
        const isTime =
          (TIME.test(time) && (iso !== undefined || !isTwelveHours)) || TWELVE_HOURS.exec(time)?.index === 0;
        return isTime ? `${day} ${time}` : undefined;
      },
    };
  });
}

export function isDateLike(text: string): boolean {
  return DATE.test(text);
}

function dateOf(parts: readonly string[], order: readonly string[]): string | undefined {
  const part = (...fields: string[]): string => parts[order.findIndex((each) => fields.includes(each))] ?? '';
  const [year, month, day] = [part('yyyy', 'yy'), part('mm', 'mon').toLowerCase(), part('dd')];
  if (!new RegExp(`^\\d{${order.includes('yy') ? 2 : 4}}$`).test(year) || !/^\d\d?$/.test(day)) return undefined;
  const named = MONTHS.findIndex((name) => name === month || name.slice(0, 3) === month) + 1;
  const century = year.length === 4 ? '' : Number(year) < 50 ? '20' : '19';
  const iso = `${century}${year}-${String(named || month).padStart(2, '0')}-${day.padStart(2, '0')}`;
  const time = Date.parse(iso);
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(iso) && year !== '0000' ? iso : undefined;
}

/**
 * The spelling that fits the most columns. Where several fit that would give other values, none is chosen, and they
 * become a question. `isDoubtful` asks even about one that stands alone.
 */
export function settle(
  spellings: readonly Spelling[],
  columns: readonly Values[],
  isDoubtful: (spelling: Spelling) => boolean = () => false,
): { readonly chosen?: Spelling; readonly fitting: readonly Spelling[]; readonly question?: Question } {
  const fits = new Map(
    spellings.map((each) => [
      each,
      columns.filter(({ texts }) => texts.every((text) => each.read(text) !== undefined)),
    ]),
  );
  const fitOf = (spelling: Spelling): Values[] => fits.get(spelling) ?? [];
  const covers = (a: Spelling, b: Spelling): boolean => fitOf(b).every((column) => fitOf(a).includes(column));
  const dispute = (a: Spelling, b: Spelling): [Values, string] | undefined => {
    for (const column of new Set([...fitOf(a), ...fitOf(b)])) {
      const text = column.texts.find((each) => a.read(each) !== b.read(each));
      if (text !== undefined) return [column, text];
    }
    return undefined;
  };
  const best = spellings.filter((each) => !spellings.some((other) => covers(other, each) && !covers(each, other)));
  // Of those that give the same values the first is the plainest.
  const distinct = best.filter((each, at) => !best.slice(0, at).some((other) => !dispute(other, each)));
  const [first, plain] = [distinct[0], spellings[0]];
  const fitting = first && plain && distinct.length === 1 && isDoubtful(first) ? [first, plain] : distinct;
  const [column, text] = (fitting[0] && fitting[1] && dispute(fitting[0], fitting[1])) ?? [];
  if (!column || text === undefined) return { chosen: first, fitting };
  const choices = fitting.map(({ answers }, at) => ({ label: fitting[at]?.read(text) ?? 'text', answers }));
  return { fitting, question: { text: `What is '${text}' in the column ${column.name}?`, choices } };
}
