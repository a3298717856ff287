import type { SaxesTag } from 'saxes';
import { nameInFile } from '../../algebra/column';
import type { Format } from '../../algebra/storage';
import { localName } from '../../algebra/xml-text';
import { suggestion } from '../../syntax/names';
import type { DataFile } from '../files/connector';
import { fault, MOST_LEVELS, MOST_ROW_CHARACTERS, TOO_DEEP, tooLong } from '../files/faults';
import { countLineEnds } from '../files/lines';
import type { RowSink } from '../files/parsed-rows';
import { givenText, type ParsedRow, type Texts } from '../files/texts';
import { attributesOf, isNil, xmlParser, type XmlHandler, type XmlParser } from './parser';
import { planOf, type Plan, type Slot } from './plan';
import { Shortcut } from './shortcut';
import { Surroundings } from './surroundings';
import { Templates } from './templates';

/** An open element of a row. */
interface Frame {
  readonly slot?: Slot;
  readonly plan?: Plan;
  readonly values: (Texts | undefined)[];
  text: string;
  isNil: boolean;
  /** Whether any column has been found in it. */
  isUsed: boolean;
  /** Whether an element in it has been passed over. */
  isCut?: boolean;
}

export interface XmlReading {
  /** Set where an element that is no column is a problem. */
  readonly isStrict?: boolean;
  /** Says whether the last of these open elements is a row, in place of the format's path. */
  readonly isRow?: (open: readonly SaxesTag[]) => boolean;
  /** Is told of text that stands in these elements, and in no row. */
  readonly onStrayText?: (open: readonly SaxesTag[]) => void;
}

const NO_VALUES: Frame['values'] = [];

/** Finds a format's rows in a document that it is given piece by piece. */
export class XmlRows implements XmlHandler {
  private readonly parser: XmlParser;
  private readonly plan: Plan;
  private readonly around: Surroundings;
  private readonly shortcut: Shortcut;
  private readonly frames: Frame[] = [];
  /** How deep it is inside an element that is no column. */
  private ignored = 0;
  private row = { line: 0, start: 0, problems: [] as string[], other: '' };
  /** What the parser has been given, from the position `from` on. */
  private held = { from: 0, text: '' };
  /** They hold for the rows that stand in these start tags. */
  private learnt?: { readonly startTags: string; readonly templates: Templates };

  constructor(
    private readonly file: Pick<DataFile, 'name'>,
    private readonly format: Format,
    private readonly sink: Pick<RowSink, 'add' | 'wantsText'>,
    private readonly reading: XmlReading = {},
  ) {
    this.plan = planOf(format.columns, format);
    this.parser = xmlParser(file, this, [...format.namespaces.keys()].some(Boolean));
    this.around = new Surroundings(format, this.plan, reading.isRow);
    this.shortcut = new Shortcut(this.parser, this.takeAlike.bind(this), this.hold.bind(this));
  }

  write(piece: string): this {
    this.shortcut.write(piece);
    return this;
  }

  end(): void {
    this.parser.close();
    const { problem } = this.around;
    if (problem) throw fault(this.file, undefined, problem);
  }

  open(tag: SaxesTag): void {
    const { frames } = this;
    if (this.around.open.length + frames.length + this.ignored >= MOST_LEVELS)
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
    if (!frame && text.trim() !== '') {
      this.around.hasText = true;
      this.reading.onStrayText?.(this.around.open);
    }
    if (frame && this.ignored === 0 && (!frame.isUsed || frame.plan?.text)) frame.text += text;
  }

  close(tag: SaxesTag): void {
    if (this.ignored > 0) return void this.ignored--;
    const { frames } = this;
    const frame = frames[frames.length - 1];
    if (!frame) return void this.around.open.pop();
    const { slot } = frame;
    const value = slot?.isWrapper ? null : this.valueOf(frame);
    const values = frames[frames.length - 2]?.values ?? NO_VALUES;
    if (!slot) this.finishRow(tag, frame, value);
    else if (slot.isList && !slot.isWrapper) ((values[slot.at] ??= []) as Texts[]).push(value);
    else if (values[slot.at] === undefined) values[slot.at] = value;
    else if (!slot.isWrapper) this.complain('it stands there twice', '. Declare it with `list: true`');
    frames.pop();
  }

  private hold(text: string): void {
    const { held, row } = this;
    if (this.shortcut.fed - row.start > MOST_ROW_CHARACTERS)
      throw tooLong(this.file, this.frames.length > 0 ? row.line : this.parser.line);
    this.held = { from: row.start, text: held.text.slice(row.start - held.from) + text };
  }

  private openAround(tag: SaxesTag): void {
    const { parser, held } = this;
    // No attribute holds a `<`.
    const start = held.from + held.text.lastIndexOf('<', parser.position - held.from - 1);
    this.row = { line: parser.line, start, problems: [], other: '' };
    if (this.around.enter(tag)) this.enter(tag, this.plan);
  }

  private takeAlike(text: string, at: number): number {
    const { match, values } = this.learnt?.templates.match(text, at) ?? {};
    if (!match || !values) return -1;
    const [whole, blanks = ''] = match;
    this.sink.add({
      line: this.parser.line + countLineEnds(blanks),
      values,
      text: this.sink.wantsText ? whole.slice(blanks.length) : undefined,
    });
    return at + whole.length;
  }

  private learn(row: string): void {
    const { file, format } = this;
    const [startTags, depth] = [this.around.startTags, this.around.open.length];
    const parse = (text: string): ParsedRow | undefined => {
      const rows: ParsedRow[] = [];
      new XmlRows(
        file,
        format,
        { add: (each) => rows.push(each), wantsText: false },
        { isRow: ({ length }) => length > depth },
      ).write(startTags + text);
      return rows[0];
    };
    if (this.learnt?.startTags !== startTags) this.learnt = { startTags, templates: new Templates(format, parse) };
    this.learnt.templates.learn(row);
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

  private ignore({ name }: SaxesTag, parent: Frame): void {
    if (this.ignored++ > 0) return;
    const { plan, slot } = parent;
    parent.isCut = true;
    const names = plan?.elements.slots.map(([each]) => each) ?? [];
    if (!plan) this.complain(`it holds the element ${name}, and no value`, ". Declare it with 'columns'");
    else if (slot?.isWrapper) this.complain(`it holds the element ${name}, and not ${nameInFile(slot.column)}`);
    else if (this.reading.isStrict)
      this.complain(`there is no field ${localName(name)}.${suggestion(localName(name), names)}`.replace(/\.$/, ''));
    else if (!slot) this.row.other ||= name;
  }

  private valueOf({ slot, plan, values, text, isNil: isNull, isUsed, isCut }: Frame): Texts {
    if (isNull && !isUsed) return null;
    if (!plan) return slot ? givenText(text, slot.type, this.format) : null;
    if (plan.text && isCut && text.trim() !== '')
      this.complain('its text has an element in it', ". Declare that among its 'columns'");
    if (plan.text) values[plan.text.at] = isNull ? null : givenText(text, plan.text.type, this.format);
    else if (!isUsed && text.trim() !== '')
      this.complain('it holds a text in place of fields', '. No column has `xml: text`');
    return plan.columns.map(
      ({ type, layout }, at) => values[at] ?? (type.kind === 'list' && !layout?.within ? [] : null),
    );
  }

  private finishRow({ name }: SaxesTag, { isUsed }: Frame, values: Texts): void {
    const { row, held, parser, sink } = this;
    if (!isUsed && row.other && !this.plan.text)
      row.problems.push(
        `the row has none of the columns, but ${row.other}. Check 'path', and which columns need \`xml: attribute\``,
      );
    const text = held.text.slice(row.start - held.from, parser.position - held.from);
    // One with a rule of its own for its rows is a small message.
    if (!this.reading.isRow && this.around.open.length > 0) {
      this.learn(text);
      this.shortcut.closed(name);
    }
    sink.add({
      line: row.line,
      values: typeof values === 'object' ? (values ?? []) : [],
      problem: row.problems.length > 0 ? row.problems.join('; ') : undefined,
      text: sink.wantsText ? text : undefined,
    });
  }

  /** The advice is for one who can change the format, which the sender of a message cannot. */
  private complain(cause: string, advice = ''): void {
    const problem = this.reading.isStrict ? cause : cause + advice;
    const path = this.frames
      .flatMap(({ slot }, at) => (slot && !this.frames[at - 1]?.slot?.isWrapper ? [slot.column.name] : []))
      .join('.');
    if (this.row.problems.length < 10) this.row.problems.push(path ? `${path}: ${problem}` : problem);
  }
}
