import { nameInFile } from '../../algebra/column';
import { characterLost, iconv, isUtf8Name } from '../../algebra/encodings';
import { CONTROL_FIELDS, CONTROL_RECORD, SEGMENT_WIDTH } from '../../algebra/idoc-control';
import type { Format } from '../../algebra/storage';
import { hasDate, isNumber } from '../../algebra/types';
import { xmlText } from '../../algebra/xml-text';
import { Unwritable, type RowBuilder } from '../files/built-rows';
import type { PendingFile } from '../files/pending-file';
import { itemsIn, type Texts } from '../files/texts';
import { charactersOf, padded } from '../fixed/slots';
import { xmlDeclaration } from '../xml';
import { controlField, DATA_HEAD, lacksSegments, segmentsOf, xmlNameOf, type Segment } from './segments';

/** What SAP calls a document that it receives. */
const INBOUND = '2';

export function idocBuilder(format: Format, file: PendingFile): RowBuilder {
  const { encoding, lineEnd } = format;
  const [control, ...segments] = segmentsOf(format.columns) as [Segment, ...Segment[]];
  let isStarted = file.keptBytes > 0;
  const bytesOf = (text: string, isFirst = !isStarted): Buffer => {
    const lost = isUtf8Name(encoding) ? undefined : characterLost(text, encoding);
    if (lost) throw new Unwritable(`It has ${lost}, which ${encoding} lacks.`);
    isStarted = true;
    return iconv.encode(text, encoding, isFirst ? {} : { addBOM: false });
  };
  const withControl = ([given, ...rest]: readonly Texts[], number: number): Texts[] => {
    if (lacksSegments([given ?? null, ...rest])) throw new Unwritable('It has no segment, and an IDoc needs one.');
    const defaults = new Map([
      ['TABNAM', CONTROL_RECORD],
      ['DIRECT', INBOUND],
      ['DOCNUM', String(number)],
      ...format.control,
    ]);
    const fields = CONTROL_FIELDS.map(([name], at) => {
      const text = itemsIn(given)[at] ?? defaults.get(name) ?? null;
      return name === 'DOCNUM' && typeof text === 'string' ? text.padStart(DATA_HEAD.DOCNUM, '0') : text;
    });
    return [fields, ...rest];
  };
  if (format.syntax === 'flat')
    return { row: (values, number) => bytesOf(flatIdoc(control, segments, withControl(values, number), format)) };
  const root = xmlNameOf(format.control.get('CIMTYP') ?? format.control.get('IDOCTYP') ?? '');
  return {
    head: bytesOf(`${xmlDeclaration(format)}<${root}>${lineEnd}`),
    tail: bytesOf(`</${root}>${lineEnd}`),
    row: (values, number) =>
      bytesOf(
        `<IDOC BEGIN="1">${elements([control, ...segments], withControl(values, number), format)}</IDOC>${lineEnd}`,
      ),
  };
}

function occurrencesOf({ at, isList }: Segment, values: readonly Texts[]): (readonly Texts[])[] {
  return (isList ? itemsIn(values[at]) : [values[at] ?? null]).filter((each) => each !== null).map(itemsIn);
}

/** SAP writes a minus behind its number. */
function fieldText(
  { column, at, width }: Segment['fields'][number],
  values: readonly Texts[],
  { nullText }: Format,
): string {
  const given = values[at];
  const text = typeof given !== 'string' ? nullText : isNumber(column.type) ? given.replace(/^-(.*)/, '$1-') : given;
  if (width > 0 && charactersOf(text).length > width)
    throw new Unwritable(`${column.name} holds '${text.slice(0, 80)}', which is too long for its width of ${width}.`);
  if (/[^\P{Cc}\t]/u.test(text)) throw new Unwritable(`${column.name} holds a line end or another control character.`);
  return text;
}

function flatIdoc(control: Segment, segments: readonly Segment[], row: readonly Texts[], format: Format): string {
  const dataOf = ({ fields }: Segment, values: readonly Texts[]): string =>
    fields
      .map(
        (field) =>
          ' '.repeat(field.skip) +
          padded(
            fieldText(field, values, format) || (hasDate(field.column.type) ? '0'.repeat(field.width) : ''),
            field.width,
          ),
      )
      .join('');
  const head = itemsIn(row[0]);
  const lines = [dataOf(control, head)];
  const digits = (number: number, width: number): string => String(number).padStart(width, '0');
  const [client, document] = (['MANDT', 'DOCNUM'] as const).map((name) =>
    padded((head[controlField(name)] as string | null) ?? '', DATA_HEAD[name]),
  );
  const add = (children: readonly Segment[], values: readonly Texts[], parent: number, level: number): void => {
    for (const segment of children) {
      for (const own of occurrencesOf(segment, values)) {
        const [name, number] = [
          padded(segment.column.layout?.definition ?? segment.name, DATA_HEAD.SEGNAM),
          lines.length,
        ];
        if (number >= 10 ** DATA_HEAD.SEGNUM) throw new Unwritable('It has too many segments for one IDoc.');
        const numbers =
          digits(number, DATA_HEAD.SEGNUM) + digits(parent, DATA_HEAD.PSGNUM) + digits(level, DATA_HEAD.HLEVEL);
        lines.push(`${name}${client}${document}${numbers}${padded(dataOf(segment, own), SEGMENT_WIDTH)}`);
        add(segment.children, own, number, level + 1);
      }
    }
  };
  add(segments, row, 0, 1);
  return lines.map((line) => line + format.lineEnd).join('');
}

function elements(segments: readonly Segment[], values: readonly Texts[], format: Format): string {
  const element = (name: string, content: string, attributes = ''): string =>
    `<${xmlNameOf(name)}${attributes}>${content}</${xmlNameOf(name)}>`;
  const one = (segment: Segment, own: readonly Texts[]): string => {
    const fields = segment.fields.map((field) => {
      const text = fieldText(field, own, format);
      return text && element(nameInFile(field.column), xmlText(text));
    });
    return element(segment.name, fields.join('') + elements(segment.children, own, format), ' SEGMENT="1"');
  };
  return segments.flatMap((segment) => occurrencesOf(segment, values).map((own) => one(segment, own))).join('');
}
