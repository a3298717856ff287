import { keyOfColumn } from '../../../engine/editor/mentions';
import type { Pairing } from '../../../engine/expressions/notes';
import { termsOf, type Term } from '../../../engine/project/glossaries';
import type { Sources } from '../../../engine/project/sources';
import { plain } from '../markdown';

/** The glossary's words on these columns. */
export function aboutTermsOfColumns(sources: Sources, columns: readonly Pairing['column'][]): string[] {
  const keys = new Set(columns.map(keyOfColumn));
  return termsOf(sources)
    .filter((term) => term.columns.some(({ column }) => keys.has(keyOfColumn(column))))
    .map(aboutTerm);
}

export function aboutTermsOfRule(sources: Sources, file: string): string[] {
  return termsOf(sources)
    .filter(({ rules }) => rules.some((rule) => rule.file === file))
    .map(aboutTerm);
}

function aboutTerm({ name, definition = '', approval, category, synonyms, owners }: Term): string {
  const facts = [
    approval.replace('_', ' '),
    category,
    synonyms.length > 0 && `also ${synonyms.join(', ')}`,
    owners.length > 0 && `owned by ${owners.join(', ')}`,
  ];
  return `Term **${plain(name)}** (${plain(facts.filter(Boolean).join('; '))})${definition && `: ${plain(definition.trim())}`}`;
}
