import type { DataFile } from '../../../connectors/files/connector';
import { fault } from '../../../connectors/files/faults';
import { findNamed, namesOf, suggestion } from '../../../syntax/names';
import type { Tally } from '../definition';
import { withUsableNames } from '../names';
import type { Answers, Proposal, ProposedColumn, Question } from '../types';

/** An element, an attribute or an element's own text, as a schema or a sample has it. */
export interface XmlNode {
  readonly name: string;
  /** Empty where it is in no namespace. */
  readonly uri: string;
  readonly xml?: 'attribute' | 'text';
  readonly isList?: boolean;
  readonly isRequired?: boolean;
  /** Does not count where it has children. */
  readonly type: string;
  readonly children: readonly XmlNode[];
}

/** An element that a document may start with. */
export interface Root {
  readonly name: string;
  node(): XmlNode;
}

export const XML_NAMESPACE = 'http://www.w3.org/XML/1998/namespace';

export function textNode(type: string): XmlNode {
  return { name: 'text', uri: '', xml: 'text', type, children: [] };
}

/** What has no attributes and no elements is just its text. */
export function withText(node: XmlNode, type: string | undefined): XmlNode {
  if (type === undefined) return node;
  return node.children.length === 0 ? { ...node, type } : { ...node, children: [...node.children, textNode(type)] };
}

/** A name that stands twice in a content model is one list. */
export function merged(nodes: readonly XmlNode[]): XmlNode[] {
  const byName = new Map<string, XmlNode>();
  for (const node of nodes) {
    const key = `${node.xml} ${node.uri} ${node.name}`;
    const earlier = byName.get(key);
    byName.set(key, earlier && !node.xml ? { ...earlier, isList: true } : node);
  }
  return [...byName.values()];
}

export function proposalOf(root: XmlNode, file: DataFile, answers: Answers, tally: Tally): Proposal {
  const { path, questions } =
    answers.path === undefined ? likelyPath(root) : { path: pathIn(root, answers.path, file), questions: [] };
  const row = path.at(-1) ?? root;
  const all = [...path, ...descendantsOf(row)];
  const usual = all.every(({ xml, uri }) => xml ?? uri === root.uri) ? root.uri : '';
  const prefixed = all.filter(({ xml, uri }) => uri !== '' && uri !== XML_NAMESPACE && (xml ?? uri !== usual));
  const prefixes = new Map([...new Set(prefixed.map(({ uri }) => uri))].map((uri, at) => [uri, `ns${at + 1}`]));
  const written = (node: XmlNode): string =>
    node.uri === XML_NAMESPACE
      ? `xml:${node.name}`
      : prefixed.includes(node)
        ? `${prefixes.get(node.uri)}:${node.name}`
        : node.name;
  const columnsOf = ({ children, type }: XmlNode): ProposedColumn[] =>
    withUsableNames((children.length > 0 ? children : [textNode(type)]).map(columnOf));
  const columnOf = (node: XmlNode): ProposedColumn => {
    const [item, other] = node.children;
    const isWrapper = item?.isList && !other && !node.isList;
    const own = isWrapper ? item : node;
    const keys = {
      nullable: node.isRequired && !own.isList ? 'false' : undefined,
      xml: node.xml,
      list: own.isList ? 'true' : undefined,
      within: isWrapper ? written(node) : undefined,
      header: written(own) === node.name ? undefined : written(own),
    };
    return own.children.length > 0
      ? { name: node.name, keys, columns: columnsOf(own) }
      : { name: node.name, keys, type: own.type };
  };
  return {
    keys: { type: 'xml', path: path.map(written).join('/'), namespace: usual || undefined },
    mappings: {
      namespaces:
        prefixes.size > 0 ? Object.fromEntries([...prefixes].map(([uri, prefix]) => [prefix, uri])) : undefined,
    },
    columns: columnsOf(row),
    questions,
    notes: tally.notes,
  };
}

function descendantsOf({ children }: XmlNode): XmlNode[] {
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

function pathIn(root: XmlNode, written: string, file: DataFile): XmlNode[] {
  const path: XmlNode[] = [];
  for (const name of written.split('/').filter(Boolean)) {
    const choices = (path.at(-1)?.children ?? [root, ...descendantsOf(root)]).filter(({ xml }) => !xml);
    const found = findNamed(choices, name.replace(/.*:/, ''));
    if (!found) throw fault(file, undefined, `It has no element '${name}' there.${suggestion(name, namesOf(choices))}`);
    path.push(found);
  }
  return path.length > 0 ? path : [root];
}

/** The rows are the elements that repeat. Where others stand beside those, the document may be one row too. */
function likelyPath(root: XmlNode): { path: XmlNode[]; questions: Question[] } {
  const elementsOf = ({ children }: XmlNode): XmlNode[] => children.filter(({ xml }) => !xml);
  const path = [root];
  for (
    let own = root, [only, other] = elementsOf(root);
    only?.children.length && !other && !own.isList;
    [only, other] = elementsOf(own)
  )
    path.push((own = only));
  const listsIn = (way: XmlNode[]): XmlNode[][] =>
    elementsOf(way.at(-1) ?? root).flatMap((each) =>
      each.children.length === 0 ? [] : each.isList ? [[...way, each]] : listsIn([...way, each]),
    );
  const lists = path.at(-1)?.isList ? [] : listsIn(path).slice(0, 5);
  const choices = [path, ...lists].map((way) => ({
    label: `each ${way.at(-1)?.name}`,
    answers: { path: namesOf(way).join('/') },
  }));
  return { path, questions: lists.length > 0 ? [{ text: 'What is one row?', choices }] : [] };
}
