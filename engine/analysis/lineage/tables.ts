import { spotText } from './spots';
import type { Lineage, TargetMapping } from './types';

/** Rows of text, for a terminal or a sheet. */
export interface TextTable {
  readonly names: readonly string[];
  readonly rows: readonly (string | null)[][];
}

export function lineageTable({ hops }: Lineage): TextTable {
  return {
    names: ['depth', 'to', 'from', 'expression', 'dataflow', 'step', 'type'],
    rows: hops.map(({ depth, to, from, expression, dataflow, step, stepType }) => [
      ...[String(depth), spotText(to), from ? spotText(from) : null, expression || null],
      ...[dataflow, step, stepType],
    ]),
  };
}

export function mappingTable(mappings: readonly TargetMapping[]): TextTable {
  return {
    names: ['target', 'column', 'sources', 'rules', 'dataflow', 'step'],
    rows: mappings.map(({ target, sources, rules, dataflow, step }) => [
      ...[target.holder, target.column, sources.map(spotText).join('\n') || null, rules.join('\n') || null],
      ...[dataflow, step],
    ]),
  };
}
