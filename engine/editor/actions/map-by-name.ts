import { writtenName } from '../../syntax/expression-parser';
import { findNamed, looseKey, namesOf, nearest } from '../../syntax/names';
import { editing } from '../changes';
import { notesOfKind } from '../drafts';
import { Link } from '../links';
import type { Fix } from './action';

/**
 * Puts a query before a target that gives it the columns that it has. Names match if they are the same, differ only in
 * blanks and underscores, or are each other's nearest and have the same digits.
 */
export const mapByName: Fix = (drafts, { file, span }) => {
  const link = Link.at(drafts, file, span);
  const takes = link && notesOfKind(link.notes, 'binds').find(({ step }) => step.value === link.reading.reader)?.takes;
  if (!link || !takes) return [];
  const given = link.reading.rows.columns;
  const spare = namesOf(given).filter((name) => !findNamed(takes, name));
  const open = namesOf(takes).filter((name) => !findNamed(given, name));
  const pairs = new Map<string, string>();
  const pairBy = (partner: (name: string, among: string[]) => string | undefined): void => {
    const [lacking, unused] = [
      open.filter((name) => !pairs.has(name)),
      spare.filter((name) => ![...pairs.values()].includes(name)),
    ];
    for (const name of lacking) {
      const found = partner(name, unused);
      if (found !== undefined && partner(found, lacking) === name) pairs.set(name, found);
    }
  };
  pairBy((name, among) => among.find((each) => looseKey(each) === looseKey(name)));
  pairBy((name, among) =>
    nearest(
      name,
      among.filter((each) => digits(each) === digits(name)),
    ),
  );

  const select = takes.flatMap(({ name }): [string, string][] => {
    const source = pairs.get(name);
    return source !== undefined ? [[name, writtenName(source)]] : findNamed(given, name) ? [[name, '']] : [];
  });
  const left = spare.filter((name) => ![...pairs.values()].includes(name));
  if (spare.length === 0 || select.length === 0) return [];
  const title = `Map the columns by name${left.length > 0 ? `, leaving out ${left.join(', ')}` : ''}`;
  return [{ title, change: editing(file, ...link.throughQuery({ select: new Map(select) }, 2)) }];
};

function digits(name: string): string {
  return name.replace(/\D/g, '');
}
