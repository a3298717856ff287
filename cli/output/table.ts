import stringWidth from 'string-width';
import type { Value } from '../../engine/algebra/scalar';
import { isNumber } from '../../engine/algebra/types';
import type { Rows } from '../../engine/runtime/rows';
import { counted } from '../../engine/syntax/counted';

/** The first batch sets the widths. A wider value further down sticks out, and is never cut. */
export async function* asTable({ columns, batches }: Rows): AsyncGenerator<string> {
  const names = columns.map(({ name }) => shown(name));
  let widths = names.map((name) => stringWidth(name));
  const line = (cells: readonly string[]): string => {
    const padded = columns.map(({ type }, at) => {
      const cell = cells[at] ?? '';
      const padding = ' '.repeat(Math.max(0, (widths[at] ?? 0) - stringWidth(cell)));
      return isNumber(type) ? padding + cell : cell + padding;
    });
    return `${padded.join('  ').trimEnd()}\n`;
  };
  const header = (): string => line(names) + line(widths.map((width) => '─'.repeat(width)));

  let count = 0;
  for await (const batch of batches) {
    const rows = batch.map((values) => values.map(shown));
    if (count === 0 && rows.length > 0) {
      widths = widths.map((width, at) =>
        rows.reduce((widest, row) => Math.max(widest, stringWidth(row[at] ?? '')), width),
      );
      yield header();
    }
    count += rows.length;
    yield rows.map(line).join('');
  }
  yield `${count === 0 ? header() : ''}(${counted(count, 'row')})\n`;
}

/** A control character in the data must not steer the terminal. */
function shown(value: Value): string {
  const escaped = (control: string): string =>
    control < ' ' ? JSON.stringify(control).slice(1, -1) : `\\u00${control.charCodeAt(0).toString(16)}`;
  return value === null ? 'NULL' : value.replace(/\p{Cc}/gu, escaped);
}
