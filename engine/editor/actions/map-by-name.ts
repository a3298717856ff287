import { writtenName } from '../../syntax/expression-parser';
import { findNamed, looseKey, namesOf } from '../../syntax/names';
import { editing } from '../changes';
import { notesOfKind } from '../drafts';
import { Link } from '../links';
import type { Action, Fix } from './action';

/** By the target's name for a column, the input's. */
type Pairs = ReadonlyMap<string, string>;

/**
 * Puts a query before a target that gives it the columns that it has. Names match if they differ only in blanks and
 * underscores. A second offer also guesses, where one name is short for another, and its title says so.
 */
export const mapByName: Fix = (drafts, { file, span }) => {
  const link = Link.at(drafts, file, span);
  const takes = link && notesOfKind(link.notes, 'binds').find(({ step }) => step.value === link.reading.reader)?.takes;
  if (!link || !takes) return [];
  const given = link.reading.rows.columns;
  const spare = namesOf(given).filter((name) => !findNamed(takes, name));
  const open = namesOf(takes).filter((name) => !findNamed(given, name));
  const unused = (pairs: Pairs): string[] => spare.filter((name) => ![...pairs.values()].includes(name));
  const sure = paired(open, spare, (a, b) => looseKey(a) === looseKey(b));
  const guessed = paired(
    open.filter((name) => !sure.has(name)),
    unused(sure),
    (a, b) => isShortFor(a, b) || isShortFor(b, a),
  );

  const mapping = (guesses: Pairs): Action[] => {
    const pairs = new Map([...sure, ...guesses]);
    const select = takes.flatMap(({ name }): [string, string][] => {
      const source = pairs.get(name);
      return source !== undefined ? [[name, writtenName(source)]] : findNamed(given, name) ? [[name, '']] : [];
    });
    if (spare.length === 0 || select.length === 0) return [];
    const taking = [...guesses].map(([name, source]) => `${source} for ${name}`).join(', ');
    const left = unused(pairs).join(', ');
    const title = `Map the columns by name${taking && `, taking ${taking}`}${left && `, leaving out ${left}`}`;
    return [{ title, change: editing(file, ...link.throughQuery({ select: new Map(select) }, 2)) }];
  };
  return [...(guessed.size > 0 ? mapping(guessed) : []), ...mapping(new Map())];
};

/** Only names that match nothing else. */
function paired(wanted: readonly string[], given: readonly string[], match: (a: string, b: string) => boolean): Pairs {
  return new Map(
    wanted.flatMap((name) => {
      const [only, other] = given.filter((each) => match(name, each));
      const isClear =
        only !== undefined && other === undefined && wanted.filter((each) => match(each, only)).length === 1;
      return isClear ? [[name, only] as const] : [];
    }),
  );
}

/** As `amt` is for `amount`, and `name` for `customer_name`. */
function isShortFor(short: string, long: string): boolean {
  const [few, all] = [looseKey(short), looseKey(long)];
  let at = 0;
  const isInOrder = [...few].every((letter) => (at = all.indexOf(letter, at) + 1) > 0);
  const hasSameDigits = few.replace(/\D/g, '') === all.replace(/\D/g, '');
  return isInOrder && hasSameDigits && (few[0] === all[0] || all.endsWith(few));
}
