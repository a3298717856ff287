import { choose, concat, isNull, text } from '../algebra/build';
import { ending, type Site } from '../algebra/relation';
import type { Scalar } from '../algebra/scalar';

/** How a trace names a condition, from the text at its site. */
export type Naming = (written: string) => string;

export function unlessTrue(site: Site, named: Naming, condition: Scalar): Site {
  return ending(site, (written) =>
    concat(`${named(written)} is `, choose(isNull(condition), text('NULL'), text('false')), '.'),
  );
}

/** The site of a join's or a lookup's condition. */
export function unlessPaired(site: Site, what: string): Site {
  return ending(site, (written) => `It has no partner in ${what}, by \`${written}\`.`);
}
