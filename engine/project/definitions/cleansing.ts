import { FIELD_ENDINGS } from '../../cleansing/fields';
import { NUMBER_MARK, phraseKey, type Category } from '../../cleansing/vocabulary';
import type { Report } from '../../syntax/diagnostics';
import { nameKey } from '../../syntax/names';
import { listOf, mapOf, required, type Values } from '../../syntax/schema';
import { description, name } from '../../syntax/values';

export const cleansingKeys = {
  categories: required(
    mapOf(mapOf(listOf(name))),
    'For each category: its standard forms, each with a list of its variations. `<n>` stands for a number.',
  ),
  description,
};

export function cleansingOf(
  options: Values<typeof cleansingKeys>,
  _: unknown,
  report: Report,
): { categories: Category[] } {
  const categories = options.categories.map(({ name: category, span: head, value: forms }) => {
    if (FIELD_ENDINGS.includes(nameKey(category)))
      report('duplicate-name', head, `Each cleansed field has a column '${category}' already. Choose another name.`);
    const standards = new Map<string, string>();
    for (const form of forms) {
      for (const { value, span } of [{ value: form.name, span: form.span }, ...form.value]) {
        const [key, other] = [phraseKey(value), standards.get(phraseKey(value))];
        if (key === '') report('bad-value', span, `'${value}' has no letter or digit, so it is never found.`);
        else if (other !== undefined && other !== form.name)
          report(
            'duplicate-name',
            span,
            `'${value}' already stands for '${other}'. Letter case and dots do not count.`,
          );
        if (numbersIn(value) !== numbersIn(form.name))
          report('bad-value', span, `'${value}' has to have ${NUMBER_MARK} as often as '${form.name}' has.`);
        standards.set(key, form.name);
      }
    }
    return { name: category, forms: forms.map((form) => [form.name, ...form.value.map(({ value }) => value)]) };
  });
  return { categories };
}

function numbersIn(phrase: string): number {
  return phrase.split(NUMBER_MARK).length - 1;
}
