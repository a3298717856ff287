import { Failure } from '../../algebra/failure';
import { writeText } from '../../sql/duckdb/write-text';
import { counted } from '../../syntax/counted';
import type { DataView } from '../view-data/data-view';
import { sameKeys, type Counts } from './figures';
import type { Figure, Outcome, OutcomeLine, Study } from './types';

const EXAMPLES = 5;

/** Of the rows that the filters keep. */
export async function outcomeOf(study: Study, view: DataView, filters: readonly string[] = []): Promise<Outcome> {
  const { columns } = study;
  if (columns.length === 0) throw new Failure('execution', 'Name at least one column.');
  const named = study.kind === 'determines' ? [...columns, study.dependent] : columns;
  const positions = named.map((name) => view.find(name));
  if (new Set(positions).size < positions.length) throw new Failure('execution', 'A column is named twice.');
  return view.counting(filters, positions, async (counts) => {
    if (study.kind === 'unique') return uniqueness(columns, counts);
    if (study.kind === 'determines') return dependency(named, counts);
    const { subject, columns: theirs, filters: own = [] } = study.other;
    if (theirs.length !== columns.length)
      throw new Failure(
        'execution',
        `One side has ${counted(columns.length, 'key column')}, and the other ${theirs.length}.`,
      );
    const other = await view.open(subject);
    const at = theirs.map((name) => other.find(name));
    return other.counting(own, at, (others) => overlap(study, counts, others));
  });
}

async function uniqueness(columns: readonly string[], counts: Counts): Promise<Outcome> {
  const repeated = await line('repeated', counts, 'c0 > 1', { kind: 'repeated', columns });
  const [all, nulls] = [
    await line('all', counts, 'true'),
    await line('nulls', counts, `NOT (${areGiven(counts)})`, { kind: 'nulls', columns }),
  ];
  const verdict =
    repeated.keys === 0
      ? `No two rows have the same ${columns.join(', ')}.`
      : `${counted(repeated.rows, 'row')} share their ${columns.join(', ')} with another.`;
  return { verdict, lines: [all, repeated, nulls] };
}

async function dependency(columns: readonly string[], counts: Counts): Promise<Outcome> {
  const types = counts.types.slice(0, -1);
  const keys = types.map((_, at) => `c${at + 1}`).join(', ');
  const groups = {
    ...counts,
    types,
    table: `(SELECT sum(c0) AS c0, ${keys}, count(*) AS kinds FROM ${counts.table} GROUP BY ${keys})`,
  };
  const contradicting = await line('contradicting', groups, 'kinds > 1', { kind: 'contradicting', columns });
  const [by, dependent] = [columns.slice(0, -1).join(', '), columns.at(-1)];
  const verdict =
    contradicting.keys === 0
      ? `${by} determines ${dependent}.`
      : `${by} does not determine ${dependent}, which differs for ${counted(contradicting.keys, 'key')}.`;
  return { verdict, lines: [await line('all', groups, 'true'), contradicting] };
}

async function overlap({ columns, other }: Study & { kind: 'overlap' }, own: Counts, others: Counts): Promise<Outcome> {
  const isIn = (here: Counts, there: Counts): string => {
    const keys = here.types.map((type, at) => [`own.c${at + 1}`, type] as const);
    return `EXISTS (SELECT 1 FROM ${there.table} other WHERE ${sameKeys(keys, there, 'other')})`;
  };
  const lines = [
    await line('matched', own, isIn(own, others), { kind: 'matched', columns, other }),
    await line('unmatched', own, `${areGiven(own)} AND NOT ${isIn(own, others)}`, {
      kind: 'unmatched',
      columns,
      other,
    }),
    await line('nulls', own, `NOT (${areGiven(own)})`, { kind: 'nulls', columns }),
    await line('other', others, `${areGiven(others)} AND NOT ${isIn(others, own)}`, { kind: 'other', columns, other }),
  ] as const;
  const [matched, unmatched, , theirs] = lines;
  const verdict = `Both sides have ${counted(matched.keys, 'key')}. ${unmatched.keys} more only this one has, and ${theirs.keys} only the other.`;
  return { verdict, lines };
}

function areGiven({ types }: Counts): string {
  return types.map((_, at) => `own.c${at + 1} IS NOT NULL`).join(' AND ');
}

/** Only a line that has a figure gets examples. */
async function line(
  name: string,
  { table, types, connection }: Counts,
  test: string,
  figure?: Figure,
): Promise<OutcomeLine> {
  const names = types.map((_, at) => `c${at + 1}`);
  const shown = types.map((type, at) => `coalesce(${writeText(`c${at + 1}`, type)}, 'NULL')`).join(" || ', ' || ");
  const chosen = `FROM ${table} own WHERE ${test}`;
  const [[keys, rows] = []] = await connection.rows(`SELECT count(*), coalesce(sum(c0), 0) ${chosen}`);
  const examples = figure
    ? await connection.rows(`SELECT ${shown} ${chosen} ORDER BY c0 DESC, ${names.join(', ')} LIMIT ${EXAMPLES}`)
    : [];
  return { name, keys: Number(keys), rows: Number(rows), examples: examples.map(([text]) => text ?? ''), figure };
}
