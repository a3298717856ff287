import type { SaxesTag } from 'saxes';
import type { Format } from '../../algebra/storage';
import { localName, xmlText } from '../../algebra/xml-text';
import { nearest, suggestion } from '../../syntax/names';
import { attributesOf } from './parser';
import { isMeant, type Plan } from './plan';

/** The open elements around a document's rows. They say which element is a row, and why none was. */
export class Surroundings {
  readonly open: SaxesTag[] = [];
  hasText = false;
  private hasRows = false;
  private hasParent = false;
  /** Where something has stood that is named like a column. */
  private hint = '';
  private readonly names = new Set<string>();

  constructor(
    private readonly format: Format,
    private readonly plan: Plan,
    private readonly isRow?: (open: readonly SaxesTag[]) => boolean,
  ) {}

  /** Their start tags, with nothing but their namespaces. */
  get startTags(): string {
    const declarations = ({ attributes }: SaxesTag): string[] =>
      Object.entries<SaxesTag['attributes'][string]>(attributes).flatMap(([name, own]) =>
        /^xmlns\b/.test(name) ? ` ${name}="${xmlText(typeof own === 'string' ? own : own.value)}"` : [],
      );
    return this.open.map((tag) => `<${tag.name}${declarations(tag).join('')}>`).join('');
  }

  /** A sentence, if the document seems to have its rows elsewhere. */
  get problem(): string | undefined {
    const { path, type } = this.format;
    const last = localName(path.at(-1) ?? '');
    const others = [...this.names].filter((name) => !path.map(localName).includes(name));
    // Without a parent to know it by, only a bare root passes for a document without rows.
    const isEmpty =
      path.length === 1
        ? this.names.size === 1 && !this.hasText
        : path.length === 0 || (this.hasParent && nearest(last, others) === undefined);
    if (this.hasRows || this.isRow || (isEmpty && !this.hint)) return undefined;
    if (type === 'idoc') return 'It has no element IDOC.';
    const advice = this.hint ? ` Its columns seem to be in ${this.hint}.` : suggestion(last, others);
    return `It has no element ${path.join('/')}, which 'path' names.${advice}`;
  }

  /** Says whether it is a row. Any other element stays open. */
  enter(tag: SaxesTag): boolean {
    const [{ open }, { path }] = [this, this.format];
    open.push(tag);
    const isRow = this.isRow?.(open) ?? (path.length === 0 ? open.length === 2 : this.endIn(path));
    if (isRow) open.pop();
    else if (!this.hasRows) this.note(tag);
    this.hasRows ||= isRow;
    return isRow;
  }

  private endIn(names: readonly string[]): boolean {
    const last = this.open.slice(this.open.length - names.length);
    return names.length <= this.open.length && last.every((tag, at) => isMeant(names[at] ?? '', tag, this.format));
  }

  private note(tag: SaxesTag): void {
    const { open, plan, format } = this;
    this.hasParent ||= this.endIn(format.path.slice(0, -1));
    if (this.names.size < 100) this.names.add(localName(tag.name));
    const isOwner = open.length > 1 && attributesOf(tag).some((each) => plan.attributes.find(each));
    const isColumn = plan.elements.find(tag) && !format.path.some((name) => isMeant(name, tag, format));
    this.hint ||= (isColumn ? open.slice(0, -1) : isOwner ? open : []).map(({ name }) => localName(name)).join('/');
  }
}
