import { editing, Refusal, type Change } from '../../editor/changes';
import type { Drafts } from '../../editor/drafts';
import { composed, edited, insertion, type Edit } from '../../editor/edits';
import { isFlow } from '../../editor/spots';
import { columnOf, endOf } from '../../editor/yaml-edits';
import * as write from '../../editor/yaml-text';
import type { Yaml } from '../../editor/yaml-text';
import { isBlank, itemsIn, type YamlEntry, type YamlNode } from '../../syntax/yaml-tree';
import { Members } from './members';
import { changedAt, entryAt, isInFlow, itemsOf, meaningOf, nodeAt, type Path } from './paths';
import { linesUnder, replaceInline, replaceValue } from './values';

/** How a new entry or item is written in a block. */
export interface Style {
  /** How many levels of mappings are written as blocks even if they are short. */
  readonly levels?: number;
  /** For an item: its very lines, where it has been written before. */
  readonly lines?: readonly string[];
  /** For an entry: its position. By default it is the last. */
  readonly at?: number;
}

const ODD_YAML = 'The diagram cannot change this part of the file safely, as with a YAML alias. Change it in the text.';

/**
 * Changes values of one file by small edits of its text. After each it reads the text again, and refuses unless that
 * says just what it should. Meanwhile the drafts have the text so far, so that names can be looked up in it.
 */
export class Rewrite {
  private edits: readonly Edit[] = [];
  private readonly original: string;

  private constructor(
    readonly drafts: Drafts,
    readonly file: string,
  ) {
    this.original = this.text;
  }

  static of<T>(drafts: Drafts, file: string, work: (rewrite: Rewrite) => T): { change: Change; result: T } {
    if (!drafts.sources.tree(file).wellFormed) throw new Refusal('Mend the YAML of this file first, in the text.');
    const rewrite = new Rewrite(drafts, file);
    const result = drafts.trying([[file, rewrite.text]], () => work(rewrite));
    return { change: rewrite.edits.length > 0 ? editing(file, ...rewrite.edits) : {}, result };
  }

  get text(): string {
    return this.drafts.text(this.file);
  }

  get root(): YamlNode {
    return this.drafts.root(this.file);
  }

  at(path: Path): YamlNode | undefined {
    return nodeAt(this.root, path);
  }

  /** What leads to the value is added as far as it is missing. */
  set(path: Path, value: Yaml, style: Style = {}): void {
    const [holderPath, last] = [path.slice(0, -1), path.at(-1) ?? ''];
    const old = this.at(path);
    if (old?.kind === 'text' && old.value === value) return;
    if (!old && typeof last === 'number') return this.insert(holderPath, last, value, style);
    const edits = (): Edit[] => {
      // An item that stands alone for its list is that list's entry's value.
      const entry = entryAt(this.root, old && this.at(holderPath) === old ? holderPath : path);
      const inFlow = isInFlow(this.root, path, this.text);
      if (entry) return replaceValue(this.text, entry, value, inFlow, style.levels ?? 0);
      return old ? [replaceInline(this.text, old, value, inFlow)] : this.adding(holderPath, String(last), value, style);
    };
    if (holderPath.length > 0 && !this.at(holderPath)) this.set(holderPath, new Map());
    this.expecting(path, () => value, edits());
  }

  /** Adds these entries to a mapping in one go. In a block they are written as these lines. */
  addAll(holder: Path, entries: ReadonlyMap<string, Yaml>, lines: readonly string[]): void {
    if (!this.at(holder)) this.set(holder, '');
    const inline = [...entries].map(([key, value]) => write.flowEntry(key, value)).join(', ');
    const added = (old: Yaml = ''): Yaml => new Map([...(write.isMapping(old) ? old : []), ...entries]);
    this.expecting(holder, added, this.placing(holder, Infinity, inline, lines, entries));
  }

  insert(list: Path, index: number, item: Yaml, style: Style = {}): void {
    if (!this.at(list)) this.set(list, '');
    const node = this.at(list);
    if (node && node.kind !== 'list' && !isBlank(node)) this.expecting(list, (old) => old, this.enlisting(list, node));
    const lines = style.lines ?? write.itemLines(item);
    const isShort = typeof item === 'string' && !style.lines;
    const edits = this.placing(list, index, write.flowText(item), isShort ? undefined : lines, [item]);
    this.expecting(list, (old) => itemsOf(old).toSpliced(index, 0, item), edits);
  }

  remove(path: Path, withComments = false): void {
    const [holderPath, last] = [path.slice(0, -1), path.at(-1)];
    const [holder, old] = [this.at(holderPath), this.at(path)];
    if (!holder || !old) return;
    if (holder === old || holder.kind === 'text') return this.set(holderPath, '');
    const at = holder.kind === 'map' ? holder.entries.findIndex(({ key }) => key.value === last) : Number(last);
    this.expecting(path, () => undefined, new Members(this.text, holder).remove(at, withComments));
  }

  /** Gives an entry another key, and leaves all else as it is. */
  rekey(path: Path, key: string): void {
    const [entry, holder] = [entryAt(this.root, path), path.slice(0, -1)];
    if (!entry || entry.key.value === key) return;
    if (this.at([...holder, key])) throw new Refusal(`There is already a '${key}'.`);
    const renamed = (old: Yaml = ''): Yaml =>
      new Map(
        [...(write.isMapping(old) ? old : [])].map(([each, value]) => [each === path.at(-1) ? key : each, value]),
      );
    this.expecting(holder, renamed, [replaceInline(this.text, entry.key, key, isInFlow(this.root, path, this.text))]);
  }

  /** For edits that come from elsewhere, and may change values anywhere in one step. */
  apply(edits: readonly Edit[]): void {
    const { drafts, file } = this;
    const isRepeated = ({ span }: Edit): boolean =>
      drafts.sources.tree(file).aliased.some(({ start, end }) => start <= span.start && span.end <= end);
    if (edits.some(isRepeated)) throw new Refusal(ODD_YAML);
    this.edit(edits);
  }

  /** The lines of an entry or item as they stand, or else as a block would have them. */
  linesAt(path: Path): string[] {
    const [holder, node, last] = [this.at(path.slice(0, -1)), this.at(path), path.at(-1)];
    if (!holder || !node) return [];
    const members = holder === node || holder.kind === 'text' ? undefined : new Members(this.text, holder);
    const at = holder.kind === 'map' ? holder.entries.findIndex(({ key }) => key.value === last) : Number(last);
    if (members && !members.isFlow) return members.linesOf(at);
    return typeof last === 'string' ? write.entryLines(last, write.yamlOf(node)) : write.itemLines(write.yamlOf(node));
  }

  private adding(holder: Path, key: string, value: Yaml, { levels, at = Infinity }: Style): Edit[] {
    const block = write.entryLines(key, value, levels);
    const node = this.at(holder);
    if (holder.length === 0 && node && isBlank(node)) {
      const end = write.lineEndOf(this.text);
      return [insertion(this.text.length, (/[^\r\n]$/.test(this.text) ? end : '') + block.join(end) + end)];
    }
    return this.placing(holder, at, write.flowEntry(key, value), block, new Map([[key, value]]));
  }

  /** A first member makes a block where it can and has `lines`. `alone` is the holder with just that member. */
  private placing(holder: Path, at: number, inline: string, lines: readonly string[] | undefined, alone: Yaml): Edit[] {
    const { text, root } = this;
    const [node, entry] = [this.at(holder), entryAt(root, holder)];
    const inFlow = isInFlow(root, holder, text);
    const members = node && node.kind !== 'text' ? new Members(text, node) : undefined;
    const holdsComment = members && node && text.slice(node.span.start, node.span.end).includes('#');
    if (!members?.spans.length && entry && !holdsComment) {
      if (inFlow || !lines) return replaceValue(text, entry, alone, inFlow, 0);
      return [...replaceValue(text, entry, '', false, 0), ...linesUnder(text, entry, write.indented(lines, 2))];
    }
    if (!members) throw new Refusal(ODD_YAML);
    const position = Math.min(at, members.spans.length);
    return [
      members.isFlow ? members.addInline(position, inline) : members.addLines(position, lines ?? [`- ${inline}`]),
    ];
  }

  /** Makes a list of the single value that stands for one. */
  private enlisting(path: Path, node: YamlNode): Edit[] {
    const { text } = this;
    const [start, end] = [node.span.start, endOf(node, text)];
    if (node.kind === 'text') return [replaceInline(text, node, [node.value], true)];
    if (isFlow(node, text) || isInFlow(this.root, path, text)) return [insertion(start, '['), insertion(end, ']')];
    const margin = new RegExp(`[\\r\\n] {${columnOf(text, start)}}`, 'g');
    const starts = [...text.slice(start, end).matchAll(margin)].map((match) => start + match.index + match[0].length);
    return [insertion(start, '- '), ...starts.map((offset) => insertion(offset, '  '))];
  }

  private expecting(path: Path, change: (old: Yaml | undefined) => Yaml | undefined, edits: readonly Edit[]): void {
    const expected = meaningOf(changedAt(write.yamlOf(this.root), path, change));
    // What an alias stands for has the place of its anchor, so edits of it may overlap others.
    if (edits.some(({ span }) => span.end < span.start)) throw new Refusal(ODD_YAML);
    this.edit(edits);
    if (meaningOf(write.yamlOf(this.root)) !== expected) throw new Refusal(ODD_YAML);
  }

  private edit(edits: readonly Edit[]): void {
    this.edits = composed(this.original, this.edits, edits);
    this.drafts.sources.set(this.file, edited(this.original, this.edits));
    if (!this.drafts.sources.tree(this.file).wellFormed) throw new Refusal(ODD_YAML);
  }
}

export function keysAt(root: YamlNode, path: Path): string[] {
  const node = nodeAt(root, path);
  return node?.kind === 'map' ? node.entries.map(({ key }: YamlEntry) => key.value) : [];
}

export function countAt(root: YamlNode, path: Path): number {
  const node = nodeAt(root, path);
  return node ? itemsIn(node).length : 0;
}
