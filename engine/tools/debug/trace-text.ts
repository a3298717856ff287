import type { Value } from '../../algebra/scalar';
import { counted } from '../../syntax/counted';
import { placeText } from '../../workspace/run-events';
import type { Outcome, Passage, Trace, TracedRow } from './types';

const SIGNS = { origin: 'from', subject: 'at', descendant: 'to' };

/** Stands before the message of a value that cannot be computed, and that the run does not need. */
export const FAILED = '⚠ Fails if needed. ';

/** A value as it would be typed, so that `'NULL'`, NULL and blanks can be told apart. */
export function valueText(value: Value, type: string): string {
  if (value === null) return 'NULL';
  return type.startsWith('varchar') && !value.startsWith(FAILED) ? `'${value.replaceAll("'", "''")}'` : value;
}

export function rowText(columns: readonly { name: string; type: string }[], values: readonly Value[]): string {
  const all = columns.map(({ name, type }, at) => `${name}: ${valueText(values[at] ?? null, type)}`);
  return all.join(', ').replace(/\r\n|[\r\n]/g, '↵');
}

export function outcomeText({ step, count, reason, position }: Outcome): string {
  return `${step}${count > 1 ? `, for ${counted(count, 'row')}` : ''}: ${reason} (${placeText(position)})`;
}

export function traceLines({ entries }: Trace): string[] {
  return entries.flatMap((entry) => (entry.kind === 'outcome' ? `     ${outcomeText(entry)}` : passageLines(entry)));
}

function passageLines({ kind, link, count, columns, rows }: Passage): string[] {
  const sign = SIGNS[kind].padEnd(4);
  const line = ({ number, values, operation, source }: TracedRow): string => {
    const notes = [operation, source && `${source.file}:${source.line}`].flatMap((note) => (note ? ` (${note})` : []));
    return `${sign} ${link}, row ${number}${notes.join('')}: ${rowText(columns, values)}`;
  };
  const more = count - rows.length;
  return [...rows.map(line), ...(more > 0 ? [`${sign} ${link}: ${counted(more, 'more row')}`] : [])];
}
