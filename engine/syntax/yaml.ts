import {
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  type Alias,
  type Document,
  type Pair,
  type Scalar,
} from 'yaml';
import { counted } from './counted';
import { ignoreReports, type Report } from './diagnostics';
import type { Span } from './place';
import { explainYamlError, mendFlowList, mendFlowMap, mendJoinedKeys } from './yaml-slips';
import { plainText, type YamlEntry, type YamlNode, type YamlText } from './yaml-tree';

export const MAX_FILE_CHARACTERS = 2_000_000;
const MAX_NODES_FROM_ALIASES = 100_000;
const MAX_DEPTH = 100;

export interface ParsedYaml {
  readonly root: YamlNode;
  /** False where the tree is only what could be saved of a broken file. */
  readonly wellFormed: boolean;
  /** The places of what aliases repeat. An edit there is an edit of all of them. */
  readonly aliased: readonly Span[];
}

/** Always gives a tree. Of several YAML errors only the first is reported, because the others follow from it. */
export function parseYaml(text: string, report: Report): ParsedYaml {
  try {
    if (text.length > MAX_FILE_CHARACTERS) {
      throw new Unreadable(
        'too-large',
        START,
        `A file may have ${counted(MAX_FILE_CHARACTERS, 'character')}. Split it.`,
      );
    }
    // YAML ends a line at a lone CR too, but the library does not.
    text = text.replace(/\r(?!\n)/g, '\n');
    const document = parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
    const error = document.errors[0] ?? document.warnings.find((warning) => warning.code === 'TAG_RESOLVE_FAILED');
    const builder = new TreeBuilder(document, text, error ? ignoreReports : report);
    const root = builder.build(document.contents, START);
    if (error) explainYamlError(error, text, report);
    return { root, wellFormed: !error, aliased: builder.aliased };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    report(error.code, error.span, error.message);
    return { root: plainText('', START), wellFormed: false, aliased: [] };
  }
}

const START: Span = { start: 0, end: 0 };

class Unreadable extends Error {
  constructor(
    readonly code: 'too-large' | 'yaml-quoting',
    readonly span: Span,
    message: string,
  ) {
    super(message);
  }
}

const STYLES: Record<string, YamlText['style']> = { PLAIN: 'plain', QUOTE_SINGLE: 'single', QUOTE_DOUBLE: 'double' };

/** The library would go over the whole document for each alias. */
function targetsOfAliases(document: Document): Map<Alias, unknown> {
  const [anchors, targets] = [new Map<string, unknown>(), new Map<Alias, unknown>()];
  visit(document, {
    Alias: (_, alias) => void targets.set(alias, anchors.get(alias.source)),
    Value: (_, node) => void (node.anchor && anchors.set(node.anchor, node)),
  });
  return targets;
}

class TreeBuilder {
  readonly aliased: Span[] = [];
  private nodesFromAliases = 0;
  private aliasDepth = 0;
  private targets?: ReadonlyMap<Alias, unknown>;

  constructor(
    private readonly document: Document,
    private readonly text: string,
    private readonly report: Report,
  ) {}

  /** A node that is left out, as in `{ id }`, becomes an empty text at `fallback`. */
  build(node: unknown, fallback: Span, depth = 0): YamlNode {
    const range = isScalar(node) || isNode(node) ? node.range : undefined;
    const span = range ? { start: range[0], end: range[1] } : fallback;
    if (depth > MAX_DEPTH || (this.aliasDepth > 0 && ++this.nodesFromAliases > MAX_NODES_FROM_ALIASES)) {
      throw new Unreadable('too-large', span, 'The YAML nests too deeply, or its aliases expand too far.');
    }
    if (isScalar(node)) return this.scalar(node, span, fallback);
    if (isAlias(node)) {
      const target = (this.targets ??= targetsOfAliases(this.document)).get(node);
      if (!target) throw new Unreadable('yaml-quoting', span, "YAML reads '*' as an alias. Use double quotes.");
      this.aliasDepth++;
      const expanded = this.build(target, span, depth + 1);
      this.aliasDepth--;
      this.aliased.push(expanded.span);
      return expanded;
    }
    if (isMap(node)) {
      const entries = node.items.map((pair) => this.entry(pair, span, depth));
      return {
        kind: 'map',
        span,
        entries: node.flow ? mendFlowMap(entries, this.text, this.report) : mendJoinedKeys(entries),
      };
    }
    if (isSeq(node)) {
      const items = node.items.map((item) => this.build(item, span, depth + 1));
      return { kind: 'list', span, items: node.flow ? mendFlowList(items, this.text, this.report) : items };
    }
    if (isPair(node)) return { kind: 'map', span, entries: [this.entry(node, span, depth)] };
    return plainText('', fallback);
  }

  private scalar({ source: value, type = 'PLAIN' }: Scalar, span: Span, fallback: Span): YamlText {
    if (value === undefined || span.start === span.end) return plainText('', fallback);
    const { text } = this;
    const source = text.slice(span.start, span.end);
    const commented = text[span.end] !== ':' && /^[ \t]+#/.test(text.slice(span.end, span.end + 8));
    // One string for both is less for the collector to move.
    return {
      kind: 'text',
      value,
      span,
      style: STYLES[type] ?? 'block',
      source: source === value ? value : source,
      commented,
    };
  }

  private entry(pair: Pair, fallback: Span, depth: number): YamlEntry {
    const built = this.build(pair.key, fallback, depth + 1);
    const key =
      built.kind === 'text' ? built : plainText(this.text.slice(built.span.start, built.span.end), built.span);
    return { key, value: this.build(pair.value, key.span, depth + 1) };
  }
}
