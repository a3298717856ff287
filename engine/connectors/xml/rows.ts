import type { SaxesTag } from 'saxes';
import { nameInFile } from '../../algebra/column';
import type { Format } from '../../algebra/storage';
import { localName } from '../../algebra/xml-text';
import { suggestion } from '../../syntax/names';
import type { DataFile } from '../files/connector';
import { fault, MOST_LEVELS, MOST_ROW_CHARACTERS, TOO_DEEP, tooLong } from '../files/faults';
import type { RowSink } from '../files/parsed-rows';
import { givenText, type Texts } from '../files/texts';
import { attributesOf, isNil, xmlParser, type XmlHandler, type XmlParser } from './parser';
import { isMeant, planOf, type Plan, type Slot } from './plan';

/** An open element of a row. */
interface Frame {
  readonly slot?: Slot;
  readonly plan?: Plan;
  readonly values: (Texts | undefined)[];
  text: string;
  isNil: boolean;
  /** Whether any column has been found in it. */
  isUsed: boolean;
}

export interface XmlReading {
  /** Set where an element that is no column is a problem. */
  readonly isStrict?: boolean;
  /** Says whether the last of these open elements is a row, in place of the format's path. */
  readonly isRow?: (open: readonly SaxesTag[]) => boolean;
}

const NO_VALUES: Frame['values'] = [];

/** Finds a format's rows in a document that it is given piece by piece. */
export class XmlRows implements XmlHandler {
  private readonly parser: XmlParser;
  private readonly plan: Plan;
  /** The open elements around the rows. */
  private readonly around: SaxesTag[] = [];
  private readonly frames: Frame[] = [];
  /** How deep it is inside an element that is no column. */
  private ignored = 0;
  private row = { line: 0, start: 0, problems: [] as string[], other: '' };
  /** The document's text from the position `from` on. */
  private held = { from: 0, text: '' };
  private readonly seen = { rows: 0, parent: false, column: '', names: new Set<string>() };

  constructor(
    private readonly file: Pick<DataFile, 'name'>,
    private readonly format: Format,
    private readonly sink: Pick<RowSink, 'add' | 'wantsText'>,
    private readonly reading: XmlReading = {},
  ) {
    this.plan = planOf(format.columns, format);
    this.parser = xmlParser(file, this, [...format.namespaces.keys()].some(Boolean));
  }

  write(piece: string): this {
    const { held, parser } = this;
    const kept = Math.max(held.from, this.row.start);
    this.held = { from: kept, text: held.text.slice(kept - held.from) + piece };
    parser.write(piece);
    if (parser.position - this.row.start > MOST_ROW_CHARACTERS)
      throw tooLong(this.file, this.frames.length > 0 ? this.row.line : parser.line);
    return this;
  }

  end(): void {
    const { seen, file } = this;
    const { path } = this.format;
    this.parser.close();
    if (seen.rows > 0 || this.reading.isRow || (!seen.column && (seen.parent || path.length < 2))) return;
    const advice = seen.column
      ? ` Its columns seem to be in ${seen.column}.`
      : suggestion(path.at(-1) ?? '', seen.names);
    throw fault(file, undefined, `It has no element ${path.join('/')}, which 'path' names.${advice}`);
  }

  open(tag: SaxesTag): void {
    const { frames } = this;
    if (this.around.length + frames.length + this.ignored >= MOST_LEVELS)
      throw fault(this.file, this.parser.line, TOO_DEEP);
    const parent = frames[frames.length - 1];
    if (!parent) return this.openAround(tag);
    const slot = this.ignored > 0 ? undefined : parent.plan?.elements.find(tag);
    if (!slot) return this.ignore(tag, parent);
    parent.isUsed = true;
    if (!slot.isWrapper) return this.enter(tag, slot.plan, slot);
    parent.values[slot.at] ??= [];
    frames.push({ slot, plan: slot.plan, values: parent.values, text: '', isNil: false, isUsed: true });
  }

  text(text: string): void {
    const frame = this.frames[this.frames.length - 1];
    if (frame && this.ignored === 0 && (!frame.isUsed || frame.plan?.text)) frame.text += text;
  }

  close(): void {
    if (this.ignored > 0) return void this.ignored--;
    const { frames } = this;
    const frame = frames[frames.length - 1];
    if (!frame) return void this.around.pop();
    const { slot } = frame;
    const value = slot?.isWrapper ? null : this.valueOf(frame);
    const values = frames[frames.length - 2]?.values ?? NO_VALUES;
    if (!slot) this.finishRow(frame, value);
    else if (slot.isList && !slot.isWrapper) ((values[slot.at] ??= []) as Texts[]).push(value);
    else if (values[slot.at] === undefined) values[slot.at] = value;
    else if (!slot.isWrapper) this.complain('it stands there twice. Declare it with `list: true`');
    frames.pop();
  }

  private openAround(tag: SaxesTag): void {
    const { around, format, seen, parser, held } = this;
    const { path } = format;
    around.push(tag);
    const endsIn = (names: readonly string[]): boolean =>
      names.length <= around.length &&
      names.every((name, at) => isMeant(name, around[around.length - names.length + at] ?? tag, format));
    // No attribute holds a `<`.
    const start = held.from + held.text.lastIndexOf('<', parser.position - held.from - 1);
    this.row = { line: parser.line, start, problems: [], other: '' };
    if (this.reading.isRow?.(around) ?? (path.length === 0 ? around.length === 2 : endsIn(path))) {
      around.pop();
      return this.enter(tag, this.plan);
    }
    if (seen.rows > 0) return;
    seen.parent ||= endsIn(path.slice(0, -1));
    if (seen.names.size < 100) seen.names.add(localName(tag.name));
    const isOwner = attributesOf(tag).some((each) => this.plan.attributes.find(each));
    const isColumn = this.plan.elements.find(tag) && !path.some((name) => isMeant(name, tag, format));
    const owners = isColumn ? around.slice(0, -1) : isOwner && around.length > 1 ? around : [];
    seen.column ||= owners.map(({ name }) => localName(name)).join('/');
  }

  private enter(tag: SaxesTag, plan: Plan | undefined, slot?: Slot): void {
    const frame: Frame = { slot, plan, values: plan ? [] : NO_VALUES, text: '', isNil: false, isUsed: false };
    this.frames.push(frame);
    for (const attribute of attributesOf(tag)) {
      const own = plan?.attributes.find(attribute);
      if (isNil(attribute)) frame.isNil = true;
      else if (own && frame.values[own.at] !== undefined)
        this.complain(`it has the attribute ${own.column.name} twice`);
      else if (own) [frame.values[own.at], frame.isUsed] = [givenText(attribute.value, own.type, this.format), true];
      else if (!slot && !attribute.name.includes(':')) this.row.other ||= attribute.name;
    }
  }

  private ignore({ name }: SaxesTag, { plan, slot }: Frame): void {
    if (this.ignored++ > 0) return;
    const names = plan?.elements.slots.map(([each]) => each) ?? [];
    if (!plan) this.complain(`it holds the element ${name}, and no value. Declare it with 'columns'`);
    else if (slot?.isWrapper) this.complain(`it holds the element ${name}, and not ${nameInFile(slot.column)}`);
    else if (this.reading.isStrict)
      this.complain(`there is no field ${localName(name)}.${suggestion(localName(name), names)}`.replace(/\.$/, ''));
    else if (!slot) this.row.other ||= name;
  }

  private valueOf({ slot, plan, values, text, isNil: isNull, isUsed }: Frame): Texts {
    if (isNull && !isUsed) return null;
    if (!plan) return slot ? givenText(text, slot.type, this.format) : null;
    if (plan.text) values[plan.text.at] = isNull ? null : givenText(text, plan.text.type, this.format);
    else if (!isUsed && text.trim() !== '') this.complain('it holds a text, for which no column has `xml: text`');
    return plan.columns.map(
      ({ type, layout }, at) => values[at] ?? (type.kind === 'list' && !layout?.within ? [] : null),
    );
  }

  private finishRow({ isUsed }: Frame, values: Texts): void {
    const { row, held, parser, sink } = this;
    if (!isUsed && row.other && !this.plan.text)
      row.problems.push(
        `the row has none of the columns, but ${row.other}. Check 'path', and which columns need \`xml: attribute\``,
      );
    this.seen.rows++;
    sink.add({
      line: row.line,
      values: typeof values === 'object' ? (values ?? []) : [],
      problem: row.problems.length > 0 ? row.problems.join('; ') : undefined,
      text: sink.wantsText ? held.text.slice(row.start - held.from, parser.position - held.from) : undefined,
    });
  }

  private complain(problem: string): void {
    const path = this.frames
      .flatMap(({ slot }, at) => (slot && !this.frames[at - 1]?.slot?.isWrapper ? [slot.column.name] : []))
      .join('.');
    if (this.row.problems.length < 10) this.row.problems.push(path ? `${path}: ${problem}` : problem);
  }
}
