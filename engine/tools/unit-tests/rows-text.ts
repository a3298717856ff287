import type { Value } from '../../algebra/scalar';
import { scalarText } from '../../editor/yaml-text';

export interface Sheet {
  readonly name: string;
  readonly names: readonly string[];
  readonly rows: readonly (readonly Value[])[];
}

const WIDEST = 40;

/** Its entry in a test's file: CSV whose columns line up, or a list of rows where CSV would lose something. */
export function rowsLines({ name, names, rows }: Sheet): string[] {
  const key = scalarText(name, false);
  if (rows.length === 0) return [`${key}: []`];
  if (names.length < 2 || [names, ...rows].flat().some((value) => /[\p{Cc}\u2028\u2029\uFEFF]/u.test(value ?? ''))) {
    const cells = (row: readonly Value[]): string[] =>
      names.map((column, at) => `${scalarText(column, true)}: ${JSON.stringify(row[at] ?? null)}`);
    return [`${key}:`, ...rows.map((row) => `  - { ${cells(row).join(', ')} }`)];
  }
  const field = (value: Value): string =>
    value !== null && /^$|^\s|\s$|[,;|"]/.test(value) ? `"${value.replaceAll('"', '""')}"` : (value ?? '');
  const fields = [names, ...rows].map((row) =>
    row.map((value, at) => field(value) + (at < names.length - 1 ? ', ' : '')),
  );
  const widths = names.map((_, at) =>
    fields.reduce((most, row) => Math.min(WIDEST, Math.max(most, row[at]?.length ?? 0)), 0),
  );
  return [
    `${key}: |`,
    ...fields.map(
      (row) =>
        `  ${row
          .map((each, at) => each.padEnd(widths[at] ?? 0))
          .join('')
          .trimEnd()}`,
    ),
  ];
}
