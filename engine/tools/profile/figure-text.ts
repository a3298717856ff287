import { Failure } from '../../algebra/failure';
import { SYMPTOMS } from './symptoms';
import type { ColumnProfile, Figure } from './types';

const NAMES = [
  'nulls',
  'blanks',
  'zeros',
  'distinct',
  'repeated',
  'min',
  'max',
  'median',
  ...SYMPTOMS.map(({ name }) => name),
];
const WITH_TEXT = ['value', 'pattern', 'word', 'length'];

/** The figure of a column that a user writes as `nulls` or `pattern=Xxx 99`. Only a few need its profile. */
export async function figureOf(
  column: string,
  written: string,
  profile: () => Promise<ColumnProfile>,
): Promise<Figure> {
  const [, kind = written, text] = /^(\w+)=(.*)$/s.exec(written) ?? [];
  const columns = [column];
  if (text !== undefined) {
    if (kind === 'value' || kind === 'pattern' || kind === 'word') return { kind, columns, text };
    if (kind === 'length' && /^\d+$/.test(text)) return { kind, columns, from: text, to: text };
  } else if (kind === 'nulls' || kind === 'blanks' || kind === 'zeros' || kind === 'distinct' || kind === 'repeated')
    return { kind, columns };
  else if (kind === 'min' || kind === 'max' || kind === 'median') {
    const { smallest, largest, median } = await profile();
    return (
      (kind === 'median' && median?.figure) || {
        kind: 'value',
        columns,
        text: (kind === 'min' ? smallest : largest) ?? '',
      }
    );
  } else if (NAMES.includes(kind)) return { kind: 'symptom', columns, text: kind };
  const choices = [...NAMES, ...WITH_TEXT.map((name) => `${name}=…`)];
  throw new Failure('execution', `There is no figure '${written}'. Choose from ${choices.join(', ')}.`);
}

/** What follows `--rows` for a finding. */
export function figureText(figure: Figure): string {
  const own =
    figure.kind === 'symptom' ? figure.text : 'text' in figure ? `${figure.kind}=${figure.text}` : figure.kind;
  return `${figure.columns.join()}:${own}`;
}
