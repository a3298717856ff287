import { CONTROL_RECORD } from '../../algebra/idoc-control';
import type { Format } from '../../algebra/storage';
import type { DataFile } from '../files/connector';
import { fault, MOST_ROW_CHARACTERS, SHORT_LAST_LINE, tooLong } from '../files/faults';
import type { RowSink } from '../files/parsed-rows';
import { TextReader } from '../files/text-reader';
import type { ParsedRow, Texts } from '../files/texts';
import { charactersOf, type Characters } from '../fixed/slots';
import { controlField, DATA_HEAD, isCalled, segmentsOf, type Segment } from './segments';

const HEAD_WIDTH = Object.values<number>(DATA_HEAD).reduce((sum, width) => sum + width);

export async function parseFlat(file: DataFile, format: Format, sink: RowSink): Promise<void> {
  const segments = segmentsOf(format.columns);
  let idoc: Idoc | undefined;
  const visit = (text: string, line: number, isEnded: boolean): void => {
    if (text.trim() === '') return;
    if (text.startsWith(CONTROL_RECORD)) {
      if (idoc) sink.add(idoc.row(sink.wantsText));
      idoc = new Idoc(segments, line);
    }
    if (!idoc)
      throw fault(
        file,
        line,
        `An IDoc starts with its control record, ${CONTROL_RECORD}.${text.trimStart().startsWith('<') ? ' For this file, set `syntax: xml`.' : ''}`,
      );
    if (idoc.add(text, line, isEnded) > MOST_ROW_CHARACTERS) throw tooLong(file, line);
  };
  await TextReader.use(file, format, (reader) => reader.forEachLine(sink.wantsMore, visit), sink.onBytes);
  if (idoc) sink.add(idoc.row(sink.wantsText));
}

interface Open {
  readonly children: readonly Segment[];
  readonly values: (Texts | undefined)[];
  readonly number: number;
}

/** Gathers the records of one IDoc. A segment that is not declared is passed over. */
class Idoc {
  private readonly open: Open[];
  private readonly lines: string[] = [];
  private readonly problems: string[] = [];
  private characters = 0;
  private document = '';

  constructor(
    private readonly segments: readonly Segment[],
    private readonly line: number,
  ) {
    this.open = [{ children: segments, values: [], number: 0 }];
  }

  /** Gives how many characters it has by now. */
  add(text: string, line: number, isEnded: boolean): number {
    const problem =
      this.lines.push(text) === 1 ? this.control(charactersOf(text)) : this.data(charactersOf(text), isEnded);
    if (problem && this.problems.length < 10) this.problems.push(`line ${line}: ${problem}`);
    return (this.characters += text.length);
  }

  row(wantsText: boolean): ParsedRow {
    const [{ lines, line }, values] = [this, this.open[0]?.values ?? []];
    const problem = this.problems.join('; ') || undefined;
    return { line, values: values as Texts[], problem, text: wantsText ? lines.join('\n') : undefined };
  }

  private control(record: Characters): undefined {
    const values = fieldsOf(this.segments[0], record, 0);
    this.open[0]?.values.push(values);
    this.document = String(values[controlField('DOCNUM')]).trim();
  }

  private data(record: Characters, isEnded: boolean): string | undefined {
    let end = 0;
    const [name = '', , document = '', number, parent] = Object.values(DATA_HEAD).map((width) =>
      record.slice(end, (end += width)).trim(),
    );
    if (/[1-9]/.test(document) && /[1-9]/.test(this.document) && Number(document) !== Number(this.document))
      return `${name} is of the IDoc ${document}, and follows the control record of ${this.document}`;
    const called = (segment: Segment): boolean => isCalled(segment, name.toUpperCase());
    const depth = this.open.findLastIndex(({ children }) => children.some(called));
    const holder = this.open[depth];
    const segment = holder?.children.find(called);
    const last = segment?.fields.at(-1);
    if (!isEnded && record.length < HEAD_WIDTH + (last ? last.start + last.width : 1)) return SHORT_LAST_LINE;
    if (!holder || !segment) return isDeclared(this.segments, called) ? `${name} stands without its parent` : undefined;
    if (Number(parent) > 0 && holder.number > 0 && Number(parent) !== holder.number)
      return `${name} does not follow its parent, segment ${parent}`;
    if (!segment.isList && holder.values[segment.at])
      return `${name} stands there twice. Declare it with \`list: true\``;
    const values = fieldsOf(segment, record, HEAD_WIDTH);
    if (segment.isList) ((holder.values[segment.at] ??= []) as Texts[]).push(values);
    else holder.values[segment.at] = values;
    this.open.splice(depth + 1, Infinity, { children: segment.children, values, number: Number(number) });
    return undefined;
  }
}

function fieldsOf(segment: Segment | undefined, record: Characters, from: number): Texts[] {
  const values: Texts[] = [];
  for (const { at, start, width } of segment?.fields ?? [])
    values[at] = record.slice(from + start, from + start + width);
  return values;
}

function isDeclared(segments: readonly Segment[], called: (segment: Segment) => boolean): boolean {
  return segments.some((segment) => called(segment) || isDeclared(segment.children, called));
}
