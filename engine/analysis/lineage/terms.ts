import { termsOfColumn, termsOf } from '../../project/glossaries';
import type { Sources } from '../../project/sources';
import { nameKey, namesOf } from '../../syntax/names';
import { spotText } from './spots';
import type { Spot, TermNames } from './types';

export function termNamesOf(sources: Sources, spots: readonly (Spot | undefined)[]): TermNames {
  const entries = (termsOf(sources).length > 0 ? spots : []).flatMap((spot) => {
    if (!spot || spot.kind === 'link') return [];
    const terms = spot.format
      ? termsOfColumn(sources, 'format', spot.format, spot.column)
      : termsOfColumn(sources, 'table', spot.holder, spot.column);
    return terms.length > 0 ? [[nameKey(spotText(spot)), namesOf(terms)] as const] : [];
  });
  return Object.fromEntries(entries);
}
