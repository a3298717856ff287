import type { Relation } from './relation';
import type { Scalar } from './scalar';

/** Every node that these read, each once, with inputs before their readers. It does not look behind an end. */
export function nodesOf(roots: readonly Relation[], isEnd?: (node: Relation) => boolean): Relation[] {
  const nodes = new Set<Relation>();
  const visit = (node: Relation): void => {
    if (nodes.has(node)) return;
    if (!isEnd?.(node)) node.inputs.forEach(visit);
    nodes.add(node);
  };
  roots.forEach(visit);
  return [...nodes];
}

/** The expressions that a node itself evaluates. */
export function scalarsOf(node: Relation): Scalar[] {
  switch (node.kind) {
    case 'table':
    case 'replay':
    case 'refusals':
    case 'transfer':
    case 'union':
    case 'checked':
      return [];
    case 'file':
      return [node.path];
    case 'series':
    case 'limit':
      return [node.count];
    case 'unnest':
      return [node.list];
    case 'filter':
      return [node.condition];
    case 'join':
      return node.on ? [node.on] : [];
    case 'projection':
      return node.mappings.map(({ value }) => value);
    case 'aggregation':
      return [...node.keys, ...node.aggregates].map(({ value }) => value);
    case 'sql':
      return [node.text];
    case 'window':
      return [...node.partition, ...[...node.order, ...node.functions].map(({ value }) => value)];
    case 'fold':
      return [node.initial, node.next];
    case 'recursion':
      return [node.on, ...node.next];
    case 'outside':
      return [node.wanted, node.call];
    case 'sort':
      return node.keys.map(({ value }) => value);
  }
}
