import type { VariableDeclaration } from '../../algebra/program';
import { partsOf, type Scalar } from '../../algebra/scalar';
import { nodesOf, scalarsOf } from '../../algebra/traversal';
import { isVolatile } from '../../idioms/attempt';
import { needsNodes } from '../../idioms/computation';
import type { Service } from '../../project/services';
import { mayChangeThings } from '../../runtime/effects';
import { findNamed } from '../../syntax/names';

/** Whether all that it does is one query, whose text is the same for every request. `isLocal` tells DuckDB's datastores. */
export function isSteady(
  { flow, request }: Service,
  parameters: readonly VariableDeclaration[],
  isLocal: (datastore: string) => boolean,
): boolean {
  const changes = (part: Scalar): boolean => {
    if (part.kind === 'constant') return partsOf(part).some((inner) => isVolatile(inner) || needsNodes(inner));
    if (part.kind !== 'variable' || part.name.startsWith('$$')) return part.kind === 'outside';
    const parameter = findNamed(parameters, part.name);
    return parameter
      ? parameter.initial !== undefined && parameter.initial.kind !== 'literal'
      : /^(sys|\$)/.test(part.name);
  };
  const isSimple =
    flow.loads.length === 1 &&
    flow.links.every(({ leak }) => leak === undefined) &&
    flow.samples.length + flow.audit.labels.length + flow.audit.rules.length === 0;
  return (
    isSimple &&
    nodesOf(flow.links.map(({ relation }) => relation)).every(
      (node) =>
        (node.kind === 'table'
          ? isLocal(node.table.datastore)
          : node === request || !['file', 'sql', 'outside', 'transfer'].includes(node.kind)) &&
        !scalarsOf(node).some((scalar) => partsOf(scalar).some(changes)),
    )
  );
}

export function mayWrite({ flow }: Service): boolean {
  const calls = (scalar: Scalar): boolean =>
    partsOf(scalar).some((part) => part.kind === 'outside' && mayChangeThings(part.name));
  const nodes = nodesOf(flow.links.map(({ relation }) => relation));
  return (
    flow.loads.length > 1 ||
    flow.audit.rules.length > 0 ||
    nodes.some((node) => (node.kind === 'outside' && calls(node.call)) || scalarsOf(node).some(calls))
  );
}
