import type { Relation } from '../algebra/relation';
import type { WindowFunction } from '../algebra/scalar';
import { nodesOf } from '../algebra/traversal';

const LOOK_BACK_ONLY: readonly WindowFunction[] = ['row_number', 'lag', 'first_value', 'running_count', 'running_max'];

/** The sources whose first rows alone give rows that the relation really has, with the very same values. */
export function headsOf(root: Relation): Relation[] {
  const nodes = nodesOf([root]);
  const whole = new Set(nodesOf(nodes.flatMap((node) => node.inputs.filter((_, at) => !streams(node, at)))));
  return nodes.filter((node) => ['file', 'table', 'sql'].includes(node.kind) && !whole.has(node));
}

/** Whether more rows of this input only ever add rows to the node's. */
function streams(node: Relation, input: number): boolean {
  switch (node.kind) {
    case 'filter':
    case 'projection':
    case 'union':
    case 'transfer':
    case 'unnest':
    case 'fold':
    case 'outside':
      return true;
    case 'limit':
      return node.ordered;
    case 'join':
      return input === 0 && node.join !== 'right' && node.join !== 'full';
    case 'window':
      return (
        node.ordered &&
        node.functions.every(({ value }) => value.kind === 'window' && LOOK_BACK_ONLY.includes(value.name))
      );
    default:
      return false;
  }
}
