import type { Category } from './vocabulary';

/** The internal function that parses a text, and what SQL calls the JavaScript behind it. */
export const CLEANSED = 'cleansed parts';
export const CLEANSE_IN_SQL = 'rowline_cleanse';

/** The parts of each kind of field. Those of a `custom` one are its categories. */
export const PARTS = {
  person: ['prefix', 'given', 'middle', 'family', 'suffix'],
  firm: ['name', 'form'],
  email: ['user', 'domain'],
  phone: ['country', 'national', 'extension', 'kind'],
  date: [],
  street: ['number', 'name', 'type', 'direction', 'unit'],
  custom: [],
} as const;
export type FieldKind = keyof typeof PARTS;

/** The categories by which a user adds to a kind's own words. */
export const OWN_CATEGORIES: Readonly<Partial<Record<FieldKind, readonly string[]>>> = {
  person: ['person_prefix', 'person_suffix', 'person_particle'],
  firm: ['firm_form'],
  street: ['street_type', 'street_ending', 'street_direction', 'street_unit'],
};

/** Every field has these after its parts. */
export const FIELD_ENDINGS = ['standard', 'rest', 'status'];

/** All that a parser is told beside the text. It travels as JSON. */
export interface Recipe {
  readonly kind: FieldKind;
  readonly categories: readonly Category[];
  readonly order?: 'dmy' | 'mdy' | 'ymd';
  readonly latestYear?: number;
}

export function partsOf({ kind, categories }: Recipe): readonly string[] {
  return kind === 'custom' ? categories.map(({ name }) => name) : PARTS[kind];
}

export interface Parsed {
  readonly parts: Readonly<Record<string, string | undefined>>;
  readonly standard: string;
  /** What was not understood. */
  readonly rest?: string;
  /** Set where a part is missing that it should have. */
  readonly isPartial?: boolean;
}

/** The text is trimmed, has single blanks, and is not empty. */
export type Parser = (text: string, country: string | null) => Parsed | 'invalid' | 'ambiguous';
