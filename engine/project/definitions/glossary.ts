import { defaulted, listOf, mapOf, mapped, optional, record, required, type Values } from '../../syntax/schema';
import { choice, columnName, description, name, text } from '../../syntax/values';

export const APPROVALS = ['draft', 'in_review', 'approved', 'retired'] as const;

/** A workbook has a list's items on lines of their own. */
const line = mapped(name, ({ value }, span, report) => {
  if (/[\r\n]/.test(value)) report('bad-value', span, 'This has to be one line.');
  return value;
});

const termKeys = {
  definition: optional(text, 'What the term means.'),
  category: optional(line, 'Its category, such as `Sales / Parties`.'),
  synonyms: defaulted(listOf(line), [], 'Other words for it.'),
  owners: defaulted(listOf(line), [], 'Who answers for it.'),
  approval: defaulted(choice(...APPROVALS), 'draft', 'How far it is agreed.'),
  columns: defaulted(mapOf(listOf(columnName)), [], 'For each table or format, the columns that hold it.'),
  rules: defaulted(listOf(name), [], 'The rules that check it.'),
};

export const glossaryKeys = { terms: required(mapOf(record(termKeys)), 'The terms by name.'), description };

export type GlossaryOptions = Values<typeof glossaryKeys>;
export type TermOptions = Values<typeof termKeys>;
