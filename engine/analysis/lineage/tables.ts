import { nameKey } from '../../syntax/names';
import { spotText } from './spots';
import type { Lineage, Spot, TargetMapping } from './types';

/** Rows of text, for a terminal or a sheet. */
export interface TextTable {
  readonly names: readonly string[];
  readonly rows: readonly (string | null)[][];
}

export function lineageTable({ hops, terms }: Lineage): TextTable {
  const termsOf = (...spots: (Spot | undefined)[]): string | null =>
    [...new Set(spots.flatMap((spot) => (spot && terms[nameKey(spotText(spot))]) ?? []))].join('; ') || null;
  return {
    names: ['depth', 'to', 'from', 'expression', 'dataflow', 'step', 'type', 'terms'],
    rows: hops.map(({ depth, to, from, expression, dataflow, step, stepType }) => [
      ...[String(depth), spotText(to), from ? spotText(from) : null, expression || null],
      ...[dataflow, step, stepType, termsOf(to, from)],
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
