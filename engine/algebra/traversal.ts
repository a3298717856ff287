import type { Relation } from './relation';
import type { Scalar } from './scalar';

/** Every node that these read, each once, with inputs before their readers. */
export function nodesOf(roots: readonly Relation[]): Relation[] {
  const nodes = new Set<Relation>();
  const visit = (node: Relation): void => {
    if (nodes.has(node)) return;
    node.inputs.forEach(visit);
    nodes.add(node);
  };
  roots.forEach(visit);
  return [...nodes];
}

/** The expressions that a node itself evaluates. */
export function scalarsOf(node: Relation): Scalar[] {
  switch (node.kind) {
    case 'table':
    case 'union':
      return [];
    case 'file':
      return [node.path];
    case 'series':
    case 'limit':
      return [node.count];
    case 'filter':
      return [node.condition];
    case 'join':
      return node.on ? [node.on] : [];
    case 'projection':
      return node.mappings.map(({ value }) => value);
    case 'aggregation':
      return [...node.keys, ...node.aggregates].map(({ value }) => value);
    case 'sort':
      return node.keys.map(({ value }) => value);
  }
}
