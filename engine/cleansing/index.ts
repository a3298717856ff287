import { customParser } from './custom';
import { dateParser } from './date';
import { parseEmail } from './email';
import { partsOf, type FieldKind, type Parser, type Recipe } from './fields';
import { firmParser } from './firm';
import { personParser } from './person';
import { parsePhone } from './phone';
import { streetParser } from './street';

/** A longer text is no name or address, and would take long to find out about. */
const LONGEST = 500;

const PARSERS: Readonly<Record<FieldKind, (recipe: Recipe) => Parser>> = {
  person: personParser,
  firm: firmParser,
  email: () => parseEmail,
  phone: () => parsePhone,
  date: dateParser,
  street: streetParser,
  custom: customParser,
};

/** Gives the values of a field's columns: its parts, its standard form, the rest and the status. */
export type Cleanser = (value: string | null, country: string | null) => (string | null)[];

export function cleanserFor(recipe: Recipe): Cleanser {
  const [parse, names] = [PARSERS[recipe.kind](recipe), partsOf(recipe)];
  const none = [...names.map(() => null), null];
  return (value, country) => {
    const text = (value ?? '').normalize().replace(/\s+/g, ' ').trim();
    if (text === '') return [...none, null, 'empty'];
    const parsed = text.length > LONGEST ? 'invalid' : parse(text, country);
    if (typeof parsed === 'string') return [...none, value, parsed];
    const { parts, standard, rest, isPartial } = parsed;
    const status = rest || isPartial ? 'partial' : standard === value ? 'unchanged' : 'changed';
    return [
      ...names.map((name) => (Object.hasOwn(parts, name) && parts[name]) || null),
      standard,
      rest || null,
      status,
    ];
  };
}
