import { BIGINT, INT } from '../../algebra/types';
import { decline } from './dialect';
import { as } from './numbers';
import { guarded, type ServerTranslation } from './operand';

export function trimming(name: 'ltrim' | 'rtrim' | 'trim'): ServerTranslation {
  return (args, _, { text }) => {
    if (args.length > 1 && args[1].value !== ' ') decline('servers trim blanks alike, but no other characters');
    const sides: readonly ('ltrim' | 'rtrim')[] = name === 'trim' ? ['ltrim', 'rtrim'] : [name];
    return sides.reduce<string>((sql, side) => text.withoutBlanks(side, sql), args[0].sql);
  };
}

export function casing(name: 'upper' | 'lower'): ServerTranslation {
  return ([value], _, dialect) => {
    const { sql, doubt } = dialect.text.cased(name, value.sql);
    return guarded(doubt, sql, dialect);
  };
}

export const substring: ServerTranslation = (args, _, dialect) => {
  const [{ sql, type }, start] = args;
  const length = dialect.text.length(sql, type);
  const [first, size] = [start, args.at(2)].map((each) => each && as(each, BIGINT, dialect));
  const isPlain = (value: string | null | undefined, least: number): boolean =>
    Number(value ?? NaN) >= least && Number(value) < 2 ** 30;
  const from = isPlain(start.value, 1)
    ? start.value
    : `CASE WHEN ${first} > 0 THEN ${first} WHEN ${first} < 0 AND ${length} + ${first} > 0 THEN ${length} + ${first} + 1 ELSE 1 END`;
  const count = isPlain(args.at(2)?.value, 0)
    ? args[2].value
    : size && `CASE WHEN ${size} < 0 THEN 0 WHEN ${size} > ${length} THEN ${length} ELSE ${size} END`;
  const part = dialect.text.substring(sql, dialect.cast(`${from}`, INT), dialect.cast(count ?? length, INT), type);
  return `CASE WHEN ${start.sql} <= ${length} AND ${length} > 0 THEN ${part} END`;
};

export const replacing: ServerTranslation = ([value, part, replacement], result, dialect) => {
  if (!part.value || replacement.value === undefined) decline('the part and its replacement are no constants');
  return `replace(${dialect.text.isLoose ? dialect.text.exact(value.sql, result) : value.sql}, ${part.sql}, ${dialect.literal(replacement.value ?? '', result)})`;
};
