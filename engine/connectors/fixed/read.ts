import { nameInFile } from '../../algebra/column';
import type { Format } from '../../algebra/storage';
import { counted } from '../../syntax/counted';
import { CUT_OFF, fault, SHORT_LAST_LINE } from '../files/faults';
import { HEADER_WITHIN_LINES, headerKey, rowAboveHeader } from '../files/header';
import { afterLineEnd, endOfLine, firstLines } from '../files/lines';
import type { Parser } from '../files/parsed-rows';
import { TextReader } from '../files/text-reader';
import { textUnlessNull } from '../files/texts';
import { charactersOf, headerLine, lengthOf, padded, slotsOf, type Characters, type Slot } from './slots';

export const parseFixed: Parser = (file, format, sink) => {
  const [slots, length] = [slotsOf(format.columns), lengthOf(format)];
  const visit = (text: string, line: number, isEnded: boolean): void => {
    if (isNoRow(text, format)) return;
    const given = charactersOf(text);
    const whole = given.length < length ? charactersOf(padded(text, length)) : given;
    sink.add({
      line,
      values: slots.map(({ column, start, width }) =>
        textUnlessNull(whole.slice(start, start + width), column.type, format),
      ),
      problem: given.length === length ? undefined : wrongLength(given, slots, length, isEnded),
      text: sink.wantsText ? text : undefined,
    });
  };
  const read = async (reader: TextReader): Promise<void> => {
    if (!format.lineEnd) return forEachRecord(reader, sink.wantsMore, visit);
    await passHeader(reader);
    await reader.forEachLine(sink.wantsMore, visit);
  };
  return TextReader.use(file, format, read, sink.onBytes);
};

function isNoRow(text: string, { comment }: Format): boolean {
  return /^[ \t]*$/.test(text) || (comment !== '' && text.startsWith(comment));
}

/** An editor may have added blanks at the end of a line, or taken them away. */
function wrongLength(line: Characters, slots: readonly Slot[], length: number, isEnded: boolean): string | undefined {
  const problem = `the row has ${counted(line.length, 'character')}, not ${length}`;
  if (line.length > length) return line.slice(length).trim() === '' ? undefined : problem;
  const cut = slots.find(({ start, width }) => start < line.length && line.length < start + width);
  if (cut && cut.align !== 'left' && line.slice(cut.start).trim() !== '')
    return `${problem}, and ends inside ${cut.column.name}`;
  return isEnded ? undefined : `${problem}: ${SHORT_LAST_LINE}`;
}

/** Reads up to the first row. Gives what stands before it. */
export async function passHeader(reader: TextReader): Promise<string> {
  const { format, file } = reader;
  const text = await reader.top();
  if (!format.header) return '';
  const slots = slotsOf(format.columns);
  let row: number | undefined;
  for (const { start, line } of firstLines(text, HEADER_WITHIN_LINES)) {
    const end = endOfLine(text, start);
    const written = text.slice(start, end);
    if (isHeader(written, slots)) {
      if (row !== undefined) throw fault(file, row, rowAboveHeader(reader.line + line));
      return reader.advance(afterLineEnd(text, end));
    }
    if (!isNoRow(written, format) && looksLikeRow(written, slots)) row ??= reader.line + line;
  }
  throw fault(file, reader.line, noHeader(format));
}

function noHeader(format: Format): string {
  return `The header is missing, which would read: ${headerLine(format).trimEnd().slice(0, 200)}. If the file has none, set \`header: false\`.`;
}

/** It has the names with blanks between them, or as much of each as its column has room for. */
function isHeader(line: string, slots: readonly Slot[]): boolean {
  const words = (text: string): string => headerKey(text).replace(/\s+/g, ' ');
  if (words(line) === words(slots.map(({ column }) => nameInFile(column)).join(' '))) return true;
  const characters = charactersOf(line);
  return slots.every(({ column, start, width }) => {
    const [found, name] = [headerKey(characters.slice(start, start + width)), headerKey(nameInFile(column))];
    return found === name || (found.length >= Math.max(1, width - 1) && name.startsWith(found));
  });
}

/** A title seldom reaches the last column and has digits wherever a number or a date belongs. */
function looksLikeRow(line: string, slots: readonly Slot[]): boolean {
  const characters = charactersOf(line);
  const fits = ({ column, start, width }: Slot): boolean =>
    column.type.kind === 'varchar' || /\d|^\s*$/.test(characters.slice(start, start + width));
  return characters.length > (slots.at(-1)?.start ?? 0) && /[\p{L}\d]/u.test(line) && slots.every(fits);
}

/** For records that follow each other with no line end. Their numbers stand for lines. */
async function forEachRecord(
  reader: TextReader,
  isWanted: () => boolean,
  visit: (text: string, line: number, isEnded: boolean) => void,
): Promise<void> {
  const { format, file } = reader;
  const length = lengthOf(format);
  const headerAt = format.skipRows + Number(format.header);
  let number = 0;
  while (reader.hasMore && isWanted()) {
    await reader.fill();
    const characters = charactersOf(reader.text);
    let at = 0;
    for (; at + length <= characters.length; at += length) {
      const text = characters.slice(at, at + length);
      if (/[\r\n]/.test(text))
        throw fault(file, number + 1, 'This record has a line end. If each has one, leave out `line_end: none`.');
      if (++number > headerAt) visit(text, number, true);
      else if (format.header && number === headerAt && !isHeader(text, slotsOf(format.columns)))
        throw fault(file, number, noHeader(format));
    }
    reader.text = characters.slice(at);
  }
  if (!reader.hasMore && /[^\r\n]/.test(reader.text))
    throw fault(
      file,
      number + 1,
      `The last record has ${counted(reader.text.length, 'character')}, not ${length}. ${CUT_OFF}`,
    );
}
