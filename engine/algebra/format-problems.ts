import type { Place } from '../syntax/place';
import { findNamed } from '../syntax/names';
import { nameInFile, type DeclaredColumn } from './column';
import { iconv } from './encodings';
import { SEGMENT_WIDTH } from './idoc-control';
import { isNested, itemTypeOf, membersOf, withMembers } from './nested';
import { meaningsIn, type Meanings } from './record-names';
import { widthOfAll } from './record-size';
import { holdsNested, type Format } from './storage';
import { isExact, scaleOf } from './types';
import { isXmlName, prefixOf } from './xml-text';

/** One without a place is about the format as a whole. */
export type FormatProblem = readonly [message: string, place?: Place];

const MOST_RECORD_BYTES = 16_000_000;

/** Why a file of the format's type cannot hold its columns as they are. */
export function problemsOfFormat(format: Format): FormatProblem[] {
  const { type, columns, recordLength } = format;
  if (!holdsNested(type) && columns.some((column) => isNested(column.type)))
    return about(
      columns,
      (column) =>
        isNested(column.type) &&
        `is nested, and a file of the type ${type} is flat. Flatten it with an unnest, or make text of it with load_to_json.`,
    );
  if (type === 'xml') return ofXml(format);
  if (type === 'idoc') return ofIdoc(format);
  if (type !== 'fixed' && type !== 'cobol') return [];
  const problems =
    type === 'cobol'
      ? ofCobol(columns, meaningsIn(columns))
      : about(columns, ({ layout }) => !layout?.width && "needs a 'width'.");
  const width = widthOfAll(columns);
  if (columns.length === 0) problems.push([`A format of the type ${type} needs 'columns'.`]);
  if (width > (recordLength ?? MOST_RECORD_BYTES))
    problems.push([`The columns take ${width}, and a record has room for ${recordLength ?? MOST_RECORD_BYTES}.`]);
  if (type === 'cobol' && iconv.encode('a', format.encoding).length > 1)
    problems.push([`A COBOL record has a byte for each digit, so it cannot be in ${format.encoding}.`]);
  return problems;
}

function about(
  columns: readonly DeclaredColumn[],
  say: (column: DeclaredColumn, at: number) => string | false | undefined,
): FormatProblem[] {
  return columns.flatMap((column, at) => {
    const words = column.type.kind === 'unknown' ? undefined : say(column, at);
    return words ? [[`'${column.name}' ${words}`, column.origin] as const] : [];
  });
}

function ofXml({ columns, path, namespaces }: Format): FormatProblem[] {
  const whyNot = (name: string): string | undefined => {
    if (!isXmlName(name))
      return `'${name}' cannot be a name in XML, which starts with a letter or _, and goes on with those, digits, - and dots.`;
    const prefix = prefixOf(name);
    return ['', 'xml'].includes(prefix) || namespaces.has(prefix)
      ? undefined
      : `'${prefix}' is not among 'namespaces'.`;
  };
  const ofColumns = about(withMembers(columns), (column) => {
    const { xml, within } = column.layout ?? {};
    if (xml && isNested(column.type))
      return `is nested, so it cannot be an ${xml === 'text' ? "element's text" : xml}.`;
    if (within !== undefined && column.type.kind !== 'list') return "has 'within', which is for a list.";
    const problem =
      xml === 'text' ? undefined : (whyNot(nameInFile(column)) ?? (within === undefined ? undefined : whyNot(within)));
    return problem && `needs another name in the file. ${problem}`;
  });
  return [...path.flatMap((name) => whyNot(name) ?? []).map((message) => [message] as const), ...ofColumns];
}

function ofIdoc({ columns, syntax, control }: Format): FormatProblem[] {
  const segments = withMembers(columns).filter(({ type }) => isNested(type));
  const fieldsOf = ({ type }: DeclaredColumn): DeclaredColumn[] =>
    membersOf(type).filter((each) => !isNested(each.type));
  const isFlat = syntax === 'flat';
  return [
    ...(control.has('IDOCTYP') ? [] : [["'control' needs the basic type, such as `IDOCTYP: BATMAS03`."] as const]),
    ...about(columns, ({ type }) => !isNested(type) && "needs 'columns', since an IDoc is made of segments."),
    ...about(
      segments,
      ({ type }) => itemTypeOf(type).kind !== 'record' && 'is a field, and only a segment can be a list.',
    ),
    ...about(
      segments,
      (each) => isFlat && widthOfAll(fieldsOf(each)) > SEGMENT_WIDTH && `has over ${SEGMENT_WIDTH} characters.`,
    ),
    ...about(segments.flatMap(fieldsOf), ({ layout }) => isFlat && !layout?.width && "needs a 'width'."),
    ...about(
      withMembers(columns),
      (each) => !isXmlName(nameInFile(each).replaceAll('/', '_-')) && 'is no name that SAP has.',
    ),
  ];
}

function ofCobol(columns: readonly DeclaredColumn[], meanings: Meanings, isShared = false): FormatProblem[] {
  return columns.flatMap((column, at) => {
    const shares =
      isShared || column.layout?.redefines !== undefined || columns[at + 1]?.layout?.redefines !== undefined;
    return [
      ...about([column], () => whyNoField(column, shares) ?? whyUnknown(column, columns.slice(0, at), meanings)),
      ...ofCobol(membersOf(column.type), meanings, shares),
    ];
  });
}

function whyNoField({ type, layout = {} }: DeclaredColumn, isShared: boolean): string | undefined {
  const { picture, width, dependingOn, occurs, redefines, skip } = layout;
  const members = membersOf(type);
  if (members.length === 0 && !picture) return "needs a 'picture'.";
  if (picture && width) return "has a 'picture', which gives its width.";
  if (width && width < widthOfAll(members))
    return `has a 'width' of less than the ${widthOfAll(members)} bytes of its columns.`;
  if (redefines !== undefined && skip) return "starts where the column that it redefines does, and so has no 'skip'.";
  if (dependingOn !== undefined && !occurs) return "needs 'occurs', the most items that it can have.";
  return dependingOn !== undefined && isShared
    ? "has no fixed length, so it cannot share its bytes by 'redefines'."
    : undefined;
}

function whyUnknown(column: DeclaredColumn, before: readonly DeclaredColumn[], meanings: Meanings): string | undefined {
  const { dependingOn, redefines } = column.layout ?? {};
  const sharers = before.slice(
    Math.max(
      0,
      before.findLastIndex((each) => each.layout?.redefines === undefined),
    ),
  );
  if (redefines !== undefined && !findNamed(sharers, redefines))
    return `can only redefine the column before it, and that is not '${redefines}'.`;
  for (const [name, meaning] of meanings.get(column) ?? [])
    if (typeof meaning === 'string') return `goes by '${name}', which ${meaning}`;
  const counter = dependingOn === undefined ? undefined : meanings.get(column)?.get(dependingOn);
  return typeof counter === 'object' && (!isExact(counter.type) || scaleOf(counter.type) > 0)
    ? `is counted by '${dependingOn}', which is no whole number.`
    : undefined;
}
