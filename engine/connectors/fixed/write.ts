import { spellingOf, type Format } from '../../algebra/storage';
import { raise, share, shown, text } from '../../sql/duckdb/basics';
import { writeText } from '../../sql/duckdb/write-text';
import type { Workbench } from '../duckdb/workbench';
import type { FileWriter } from '../files/connector';
import type { PendingFile } from '../files/pending-file';
import { TextReader } from '../files/text-reader';
import { textWriter } from '../files/text-writer';
import { passHeader } from './read';
import { headerLine, lengthOf, slotsOf, type Slot } from './slots';

export async function writer(format: Format, file: PendingFile, bench: Workbench): Promise<FileWriter> {
  if (file.keptBytes > 0 && format.lineEnd) await TextReader.use(file, format, passHeader);
  const slots = slotsOf(format.columns);
  const blanks = (count: number): string[] => (count > 0 ? [text(' '.repeat(count))] : []);
  const rest = blanks(lengthOf(format) - Math.max(...slots.map(({ start, width }) => start + width)));
  const values = (names: readonly string[]): string[] => {
    const fields = slots.flatMap((slot, at) => [...blanks(slot.skip), written(names[at] ?? '', slot, format)]);
    return [`concat(${[...fields, ...rest].join(', ')})`];
  };
  return textWriter(format, { head: format.header ? headerLine(format) + format.lineEnd : '', values }, file, bench);
}

function written(name: string, { column, start, width, align }: Slot, format: Format): string {
  const { nullText, comment } = format;
  return share([writeText(name, column.type, spellingOf(column, format))], (value) => {
    const about = `concat(${text(`${column.name} holds `)}, ${shown(value)})`;
    const filled = {
      left: `rpad(${value}, ${width}, ' ')`,
      right: `lpad(${value}, ${width}, ' ')`,
      zeros: `CASE WHEN starts_with(${value}, '-') THEN '-' || lpad(substr(${value}, 2), ${width - 1}, '0') ELSE lpad(${value}, ${width}, '0') END`,
    };
    const missing =
      nullText.length > width
        ? raise`${text(column.name)} is NULL, and has no room for 'null_text'.`
        : text(nullText.padEnd(width));
    const misread = [
      `contains(${value}, chr(10)) OR contains(${value}, chr(13))`,
      ...(nullText ? [`${value} = ${text(nullText)}`] : []),
      ...(comment && start === 0 ? [`starts_with(${filled[align]}, ${text(comment)})`] : []),
    ];
    return [
      `CASE WHEN ${value} IS NULL THEN ${missing}`,
      `WHEN length(${value}) > ${width} THEN ${raise`${about}, which is too long for its width of ${String(width)}.`}`,
      `WHEN ${misread.join(' OR ')} THEN ${raise`${about}, which would be read as a line end, a comment or NULL.`}`,
      `ELSE ${filled[align]} END`,
    ].join(' ');
  });
}
