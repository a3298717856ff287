import type { Mapped, Note, Reading } from '../expressions/notes';
import { writtenName } from '../syntax/expression-parser';
import { linkParts } from '../syntax/links';
import { findNamed, sameName } from '../syntax/names';
import { encloses, type Span } from '../syntax/place';
import {
  entriesIn,
  entryOfKey,
  itemsIn,
  textOfKey,
  valueOfKey,
  type YamlEntry,
  type YamlMap,
  type YamlNode,
} from '../syntax/yaml-tree';
import { freeName } from './changes';
import { notesOfKind, type Drafts } from './drafts';
import { insertion, type Edit } from './edits';
import { keyOf, namesIn } from './mentions';
import { namingEdits } from './spelling';
import { isFlow, spotAt, stepAround } from './spots';
import { addEntry, addUnder, columnOf, endOf, endOfLine, inScalar, setValue } from './yaml-edits';
import { entryLines, keys, scalarText, type Yaml } from './yaml-text';

/** A link that a step reads, and the edits that change the columns on it for that step alone. */
export class Link {
  private readonly text: string;

  private constructor(
    private readonly drafts: Drafts,
    private readonly file: string,
    readonly notes: readonly Note[],
    readonly reading: Reading,
    private readonly reader: YamlEntry,
  ) {
    this.text = drafts.text(file);
  }

  static at(drafts: Drafts, file: string, span: Span): Link | undefined {
    const notes = drafts.notes(file);
    const reading = notesOfKind(notes, 'reads').find(({ link }) => encloses(link.span, span));
    const spot = spotAt(drafts, file, span.start);
    const reader = spot && stepAround(spot);
    return reading && reader && new Link(drafts, file, notes, reading, reader);
  }

  /** The entry that makes the column in the step before, if nothing else reads that step's output. */
  mappingOf(column: string): Mapped | undefined {
    const selection = this.selection();
    return notesOfKind(this.notes, 'maps').findLast(
      (each) => selection && encloses(selection.span, each.span) && sameName(each.column.name, column),
    );
  }

  /** Gives the column its own name once more, so that it can have another before that. */
  pin(column: string): Edit[] {
    const [selection, mapped] = [this.selection(), this.mappingOf(column)];
    if (mapped && !mapped.value) return this.spellOut(mapped, (read) => read);
    const isOpen = selection && !entryOfKey(selection, 'select') && !(mapped && this.isRename(mapped));
    const edit = isOpen && addUnder(this.text, selection, ['rename'], column, column);
    return edit ? [edit] : this.throughQuery({ rename: new Map([[column, column]]) });
  }

  /** Puts the column's value between two pieces of an expression. */
  wrap(column: string, before: string, after: string): Edit[] {
    const selection = this.isMappingAlone() ? this.selection() : undefined;
    const mapped = selection && this.mappingOf(column);
    if (mapped && !mapped.value) return this.spellOut(mapped, (read) => before + read + after);
    if (mapped?.value && !this.isRename(mapped)) {
      const spot = spotAt(this.drafts, this.file, mapped.value.start);
      if (spot) return wrapped(spot, mapped.value, before, after);
    }
    const value = before + writtenName(column) + after;
    const edit = selection && !mapped && addUnder(this.text, selection, ['add'], column, value);
    return edit ? [edit] : this.throughQuery({ add: new Map([[column, value]]) });
  }

  /** Puts a query with these keys on the link. */
  throughQuery(options: Readonly<Record<string, Yaml>>, levels = 0): Edit[] {
    const { drafts, file, reader } = this;
    const { link } = this.reading;
    const steps = this.steps();
    if (steps?.kind !== 'map') return [];
    const taken = [...steps.entries, ...entriesIn(valueOfKey(drafts.root(file), 'inputs'))].map(({ key }) => ({
      name: key.value,
    }));
    const name = freeName(`${reader.key.value}_Columns`, (each) => findNamed(taken, each));
    return [
      addEntry(this.text, steps, name, keys({ type: 'query', from: link.value, ...options }), reader, levels),
      { span: link.span, text: scalarText(name, true) },
      ...requalifying(drafts, file, link.span, reader, name),
    ];
  }

  /** Whether the step before only gives its columns, and neither it nor an audit goes by their values. */
  private isMappingAlone(): boolean {
    const { step } = linkParts(this.reading.link.value);
    const feeder = entriesIn(this.steps()).find(({ key }) => sameName(key.value, step));
    const audit = valueOfKey(this.drafts.root(this.file), 'audit');
    const isAudited = namesIn(this.drafts, this.file).mentions.some(
      ({ span, entity }) => audit && encloses(audit.span, span) && entity.place.span === feeder?.key.span,
    );
    return !isAudited && !['distinct', 'order_by', 'on_error'].some((key) => entryOfKey(feeder?.value, key));
  }

  private steps(): YamlNode | undefined {
    return valueOfKey(this.drafts.root(this.file), 'steps');
  }

  /** The keys that say which columns the link has: those of a query, or of a transformer's output. */
  private selection(): YamlMap | undefined {
    const { link } = this.reading;
    if (
      notesOfKind(this.notes, 'reads').some(
        (each) => each.link.span !== link.span && sameName(each.link.value, link.value),
      )
    )
      return undefined;
    const { step: stepName, output } = linkParts(link.value);
    const named = (map: YamlNode | undefined, name: string): YamlNode | undefined =>
      entriesIn(map).find(({ key }) => sameName(key.value, name))?.value;
    const step = named(this.steps(), stepName);
    const type = textOfKey(step, 'type')?.value.toLowerCase();
    const found =
      output === undefined
        ? type === 'query' && step
        : type === 'transformer' && named(valueOfKey(step, 'outputs'), output);
    // A list in brackets would be written anew, without its comments.
    const select = found ? valueOfKey(found, 'select') : undefined;
    const isCommented =
      select?.kind === 'list' &&
      isFlow(select, this.text) &&
      /\s#/.test(this.text.slice(select.span.start, select.span.end));
    return found && found.kind === 'map' && !isCommented && !this.isRepeated(found) ? found : undefined;
  }

  /** Whether a YAML alias repeats a part of it, or it a part of something else. */
  private isRepeated(selection: YamlMap): boolean {
    return (
      this.drafts.sources
        .tree(this.file)
        .aliased.some((span) => encloses(span, selection.span) || encloses(selection.span, span)) ||
      selection.entries.some(({ value }) => !encloses(selection.span, value.span))
    );
  }

  private isRename({ span }: Mapped): boolean {
    const rename = valueOfKey(this.selection(), 'rename');
    return rename !== undefined && encloses(rename.span, span);
  }

  /** Gives an expression to an entry that has none. A list of columns has to become a mapping for that. */
  private spellOut({ span, column }: Mapped, expression: (read: string) => string): Edit[] {
    const { text } = this;
    const spot = spotAt(this.drafts, this.file, span.start);
    const entry = spot?.around.at(-1)?.entry;
    if (spot?.isKey && entry) return [setValue(text, entry, expression(writtenName(entry.key.value)), spot.isInFlow)];
    const select = entryOfKey(this.selection(), 'select');
    if (!select) return [];
    const entries = itemsIn(select.value).map((item): [string, string] => {
      const name = notesOfKind(this.notes, 'maps').find((each) => each.span === item.span)?.column.name ?? column.name;
      const isBare = item.kind !== 'text' || sameName(item.value, name);
      const read = isBare ? writtenName(name) : item.value;
      return [name, item.span === span ? expression(read) : isBare ? '' : read];
    });
    const list = select.value;
    if (list.kind !== 'list' || isFlow(list, text)) return [setValue(text, select, new Map(entries), true)];
    const indent = ' '.repeat(Math.max(columnOf(text, list.span.start), columnOf(text, select.key.span.start) + 2));
    return list.items.map((item, at) => {
      const [name = '', value = ''] = entries[at] ?? [];
      const start = item.span.start - columnOf(text, item.span.start);
      return {
        span: { start, end: Math.min(endOf(item, text), endOfLine(text, start)) },
        text: indent + entryLines(name, value).join(''),
      };
    });
  }
}

/** Gives another name to what the step's expressions call the link at this span. */
export function requalifying(drafts: Drafts, file: string, link: Span, reader: YamlEntry, name: string): Edit[] {
  const { mentions } = namesIn(drafts, file);
  const last = mentions.findLast(({ span }) => encloses(link, span));
  // Expressions call such a link by its alias. A lookup's is that of its reference.
  const { node: holder, entry } = spotAt(drafts, file, link.start)?.around.at(-1) ?? {};
  if (entryOfKey(holder, 'as') && !(entryOfKey(holder, 'reference') && entry?.key.value === 'from')) return [];
  const isLink = ({ start }: Span): boolean => {
    const shape = spotAt(drafts, file, start)?.shape;
    return shape?.kind === 'value' && shape.names === 'link';
  };
  const qualifiers = mentions.filter(
    ({ span, entity }) =>
      last && keyOf(entity) === keyOf(last.entity) && encloses(reader.value.span, span) && !isLink(span),
  );
  return namingEdits(
    drafts,
    file,
    qualifiers.map(({ span }) => ({ span, parts: [name] })),
  );
}

export function wrapped(spot: Parameters<typeof inScalar>[0], span: Span, before: string, after: string): Edit[] {
  return inScalar(spot, [insertion(span.start, before), insertion(span.end, after)]);
}
