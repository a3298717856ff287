import type { TargetOptions } from '.';
import type { Relation } from '../../algebra/relation';
import { dateConstant, partsOf, type Scalar } from '../../algebra/scalar';
import { tableName, type Table } from '../../algebra/storage';
import { nodesOf, scalarsOf } from '../../algebra/traversal';
import { isNumber } from '../../algebra/types';
import { sameName } from '../../syntax/names';
import { refuseKeys, type Input, type Step } from '../step';

const OPERATIONS = ['=', '!=', '<', '<=', '>', '>=', 'and', 'or', 'not', 'is null', 'in', 'between'];
const AGGREGATES = ['count', 'min', 'max'];

/** A view's query is run without Rowline, so it has only what all databases spell alike and none can round. */
export function checkView(view: Table, input: Input, options: TargetOptions, step: Step): void {
  refuseKeys(options, ['before', 'after', 'on_error'], 'means nothing for a view, which is given no rows', step);
  const [problem] = nodesOf([input.relation]).flatMap((node) => problemOf(node, view) ?? []);
  if (problem === undefined) return;
  const allowed =
    'A view can pick columns, compare them, join tables of its datastore, and group with count, min and max.';
  step.report(
    'misplaced',
    options.keySpans.mode ?? step.site.span,
    `${problem}. ${allowed} Or use \`mode: recreate\`.`,
  );
}

function problemOf(node: Relation, view: Table): string | undefined {
  const { label } = node.site;
  if (node.kind === 'table') {
    const isOwn = sameName(node.table.datastore, view.datastore) && node.subscription === undefined;
    return isOwn && !sameName(tableName(node.table), tableName(view))
      ? undefined
      : `${label} cannot be read by this view`;
  }
  const isRelational =
    ['filter', 'projection', 'aggregation'].includes(node.kind) || (node.kind === 'join' && node.join !== 'full');
  const values = node.kind === 'projection' ? node.mappings : node.kind === 'aggregation' ? node.keys : [];
  const conditions = node.kind === 'filter' || node.kind === 'join' ? scalarsOf(node) : [];
  const isPlain =
    isRelational &&
    values.every(({ value }) => value.kind === 'column' || value.type.kind === 'unknown') &&
    conditions.every(({ kind, type }) => kind === 'operation' || type.kind === 'unknown') &&
    scalarsOf(node)
      .flatMap((scalar) => partsOf(scalar))
      .every(isPortable);
  return isPlain ? undefined : `${label} does more than a view can`;
}

function isPortable(part: Scalar): boolean {
  switch (part.kind) {
    case 'column':
    case 'literal':
      return true;
    case 'operation':
      return OPERATIONS.includes(part.name);
    case 'aggregate':
      return AGGREGATES.includes(part.name);
    // A database makes the two sides of a comparison alike by itself.
    case 'conversion':
      return (
        dateConstant(part) !== undefined ||
        (!part.cast &&
          part.args.every(({ type }) => type.kind === part.type.kind || (isNumber(type) && isNumber(part.type))))
      );
    default:
      return false;
  }
}
