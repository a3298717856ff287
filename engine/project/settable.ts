import { offers, uses } from '../expressions/notes';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import type { Named } from '../syntax/schema';
import { substitutionsOf, variablesOf } from './entities';
import type { ObjectFile } from './object-files';
import type { Unit } from './unit';

/** Checks the names under a `set`, which are the variables of these objects, or substitution parameters. */
export function checkSettable(set: readonly Named<string>[], owners: readonly ObjectFile[], unit: Unit): void {
  const { sources, observe } = unit;
  if (set.length === 0 || owners.some((owner) => !sources.declarations(owner))) return;
  const known = [...owners.flatMap((owner) => variablesOf(sources, owner)), ...substitutionsOf(sources)];
  for (const { name, span } of set) {
    const entity = findNamed(known, name);
    observe?.(offers(span, () => known));
    if (entity) observe?.(uses(entity, span));
    else unit.report('unknown-variable', span, `There is no ${name} to set.${suggestion(name, namesOf(known))}`);
  }
}
