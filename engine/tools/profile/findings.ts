import { counted } from '../../syntax/counted';
import { patternOf, type Counts } from './figures';
import { SYMPTOMS } from './symptoms';
import type { ColumnProfile, Finding } from './types';

/** What this share of the rows has is taken for the rule. */
export const NEARLY_ALL = 0.95;
const MOST_ODD_PATTERNS = 3;

export function quoted(value: string): string {
  return `'${value.length > 40 ? `${value.slice(0, 40)}…` : value}'`;
}

/** It goes by the name too, since amounts and surnames are often nearly unique by chance. */
export function mayBeKey({ name, type }: Pick<ColumnProfile, 'name' | 'type'>): boolean {
  return /^(int|bigint|varchar)/.test(type) && /(id|key|no|nr|number|code)$/i.test(name);
}

export async function findingsIn(column: Omit<ColumnProfile, 'findings'>, counts: Counts): Promise<Finding[]> {
  const { rows, nulls, distinct, patterns, blanks } = column;
  const [columns, given] = [[column.name], rows - nulls];
  const findings = blanks === undefined ? [] : await symptomsIn(columns, counts);
  const [usual, ...others] = patterns;
  if (usual && usual.count >= NEARLY_ALL * given) {
    const isDamaged = SYMPTOMS.map((symptom) => symptom.test('c1')).join(' OR ');
    const told =
      findings.length > 0
        ? (
            await counts.connection.rows(`SELECT DISTINCT ${patternOf('c1')} FROM ${counts.table} WHERE ${isDamaged}`)
          ).flat()
        : [];
    for (const { value, count } of others.filter((each) => !told.includes(each.value)).slice(0, MOST_ODD_PATTERNS)) {
      const message = `The pattern ${quoted(value)} is in ${counted(count, 'row')}, where nearly all have ${quoted(usual.value)}.`;
      findings.push({ message, figure: { kind: 'pattern', columns, text: value } });
    }
  }
  if (nulls === 0 && mayBeKey(column) && distinct < rows && distinct >= NEARLY_ALL * rows) {
    const message = `It is nearly unique, but for ${counted(rows - distinct, 'repeat')}, as of ${quoted(column.commonest[0]?.value ?? '')}.`;
    findings.push({ message, figure: { kind: 'repeated', columns } });
  }
  return findings;
}

async function symptomsIn(columns: readonly string[], { table, connection }: Counts): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const symptom of SYMPTOMS) {
    const [[count, example] = []] = await connection.rows(
      `SELECT sum(c0), arg_min(c1, (-c0, c1)) FROM ${table} WHERE ${symptom.test('c1')}`,
    );
    if (!count) continue;
    const message = `Values such as ${quoted(example ?? '')}, in ${counted(Number(count), 'row')}, ${symptom.says}.`;
    findings.push({ message, figure: { kind: 'symptom', columns, text: symptom.name } });
  }
  return findings;
}
