import { insertion, type Edit } from '../../editor/edits';
import { isFlow, isLeftOut } from '../../editor/spots';
import { columnOf, endOf, endOfEntry, endOfLine, startOfComments } from '../../editor/yaml-edits';
import { indented, lineEndOf } from '../../editor/yaml-text';
import type { Span } from '../../syntax/place';
import type { YamlList, YamlMap } from '../../syntax/yaml-tree';

/** The entries of a mapping or the items of a list, as stretches of text. An item of a block list starts at its dash. */
export class Members {
  readonly spans: readonly Span[];
  readonly isFlow: boolean;
  private readonly lineEnd: string;

  constructor(
    private readonly text: string,
    private readonly node: YamlMap | YamlList,
  ) {
    this.isFlow = isFlow(node, text);
    this.lineEnd = lineEndOf(text);
    this.spans =
      node.kind === 'map'
        ? node.entries.map((entry) => ({ start: entry.key.span.start, end: endOfEntry(entry, text) }))
        : this.itemSpans(node);
  }

  /** The lines of a member of a block, with the comments above it and without the block's indentation. */
  linesOf(at: number): string[] {
    const { text } = this;
    const { start, end } = this.spans[at] ?? this.node.span;
    const column = columnOf(text, start);
    const above = this.startsItsLine(start) ? text.slice(startOfComments(text, start), start) : ' '.repeat(column);
    const margin = new RegExp(`^ {0,${column}}`);
    return (above + text.slice(start, endOfLine(text, end))).split(/\r\n?|\n/).map((line) => line.replace(margin, ''));
  }

  /** Puts lines into a block, with an empty line between if its members have one. */
  addLines(at: number, lines: readonly string[]): Edit {
    const { text, lineEnd, spans } = this;
    const [first = this.node.span, second] = spans;
    const column = columnOf(text, first.start);
    const isSpaced = second !== undefined && /\n[ \t]*\r?\n/.test(text.slice(first.end, second.start));
    const gap = isSpaced ? lineEnd + lineEnd : lineEnd;
    const block = indented(lines, column).join(lineEnd);
    const previous = spans[at - 1];
    if (previous) return insertion(endOfLine(text, previous.end), gap + block);
    return this.startsItsLine(first.start)
      ? insertion(startOfComments(text, first.start), block + gap)
      : insertion(first.start, block.slice(column) + lineEnd + ' '.repeat(column));
  }

  /** Puts a member between brackets or braces. */
  addInline(at: number, member: string): Edit {
    const { text, spans, node } = this;
    const [previous, next] = [spans[at - 1], spans[at]];
    if (next) return insertion(next.start, `${member}, `);
    if (previous) return insertion(previous.end, `${text[previous.end - 1] === ':' ? ' ' : ''}, ${member}`);
    const pad = node.kind === 'map' ? ' ' : '';
    return insertion(node.span.start + 1, pad + member + (text[node.span.start + 1] === '}' ? pad : ''));
  }

  /** The comments above a member stay, unless they go `withComments`. */
  remove(at: number, withComments = false): Edit[] {
    const { text, spans } = this;
    const [own = this.node.span, next] = [spans[at], spans[at + 1]];
    if (this.isFlow) return this.removeInline(own, spans[at - 1], next);
    const end = endOfLine(text, own.end);
    if (!this.startsItsLine(own.start))
      return [cut(own.start, next && text.slice(end, next.start).trim() === '' ? next.start : end)];
    const start = withComments ? startOfComments(text, own.start) : own.start - columnOf(text, own.start);
    const [before, after] = [text.slice(0, start), text.slice(end)];
    const emptyAbove = /\n([ \t]*\r?\n)$/.exec(before)?.[1]?.length ?? 0;
    const [ending = '', emptyBelow = ''] = /^(\r\n?|\n)([ \t]*\r?\n)?/.exec(after)?.slice(1) ?? [];
    // The file may end without a line end, and then does so afterwards too.
    if (ending === '') return [cut(start - (/(\r\n?|\n)+$/.exec(before)?.[0].length ?? 0), end)];
    if (next) return [cut(start, end + ending.length + (at === 0 || emptyAbove > 0 ? emptyBelow.length : 0))];
    return [cut(start - (at > 0 ? emptyAbove : 0), end + ending.length)];
  }

  private removeInline(own: Span, previous: Span | undefined, next: Span | undefined): Edit[] {
    const { text, node } = this;
    const isComma = (from: number, to: number): boolean => text.slice(from, to).trim() === ',';
    if (next && isComma(own.end, next.start)) return [cut(own.start, next.start)];
    if (previous && isComma(previous.end, own.start)) return [cut(previous.end, own.start), cut(own.start, own.end)];
    const inside = { start: node.span.start + 1, end: node.span.end - 1 };
    if (/^[\s,]*$/.test(text.slice(inside.start, own.start) + text.slice(own.end, inside.end)))
      return [{ span: inside, text: '' }];
    const comma = /^(?:\s|#.*[\r\n])*,/.exec(text.slice(own.end, next?.start ?? inside.end))?.[0].length;
    return [cut(own.start, own.end), ...(comma ? [cut(own.end + comma - 1, own.end + comma)] : [])];
  }

  private startsItsLine(offset: number): boolean {
    return this.text.slice(offset - columnOf(this.text, offset), offset).trim() === '';
  }

  private itemSpans({ items, span }: YamlList): Span[] {
    const { text } = this;
    if (this.isFlow) return items.map((item) => ({ start: item.span.start, end: endOf(item, text) }));
    // All that is inside an item stands further right than its dash.
    const dash = new RegExp(`(?<=^|[\\r\\n] {${columnOf(text, span.start)}})-(?!\\S)`, 'g');
    const dashes = [...text.slice(span.start, span.end).matchAll(dash)].map(({ index }) => span.start + index);
    return items.map((item, at) => {
      const start = dashes[at] ?? item.span.start;
      return { start, end: isLeftOut(item) ? start + 1 : endOf(item, text) };
    });
  }
}

function cut(start: number, end: number): Edit {
  return { span: { start, end }, text: '' };
}
