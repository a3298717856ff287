import type { Value } from '../../algebra/scalar';
import type { DataColumn, Subject } from '../view-data/types';

export interface Profile {
  readonly rows: number;
  readonly columns: readonly ColumnProfile[];
  /** The one that was kept before this. */
  readonly earlier?: KeptProfile;
}

/** What one pass over the rows can tell. */
export interface Basics extends DataColumn {
  readonly rows: number;
  readonly nulls: number;
  readonly distinct: number;
  readonly smallest: Value;
  readonly largest: Value;
}

export interface Common {
  readonly value: string;
  /** In how many rows. */
  readonly count: number;
}

export interface ColumnProfile extends Basics {
  /** For text. */
  readonly blanks?: number;
  /** For numbers. */
  readonly zeros?: number;
  /** For numbers the mean of the two values in the middle, and otherwise the smaller. */
  readonly median?: { readonly value: string; readonly figure: Figure };
  readonly lengths?: { readonly shortest: number; readonly longest: number; readonly mean: string };
  readonly commonest: readonly Common[];
  readonly patterns: readonly Common[];
  readonly words: readonly Common[];
  /** For text it is one of lengths. Each bar has the range of what is really in it. */
  readonly histogram: readonly { readonly range: string; readonly count: number; readonly figure?: Figure }[];
  readonly findings: readonly Finding[];
  /** How it differs from the earlier profile, such as `nulls 0 → 3`. */
  readonly changes?: readonly string[];
}

/** Something that is probably wrong. */
export interface Finding {
  readonly message: string;
  readonly figure: Figure;
}

export interface KeptProfile {
  readonly time: string;
  readonly columns: readonly (Basics & Partial<Pick<ColumnProfile, 'blanks' | 'zeros' | 'patterns'>>)[];
}

/** The columns of other rows, as far as their filters keep them. */
export interface OtherKeys {
  readonly subject: Subject;
  readonly columns: readonly string[];
  readonly filters?: readonly string[];
}

/** Says which rows are behind a number. */
export type Figure = { readonly columns: readonly string[] } & (
  | { readonly kind: 'nulls' | 'blanks' | 'zeros' | 'distinct' | 'repeated' }
  | { readonly kind: 'value' | 'pattern' | 'word' | 'symptom'; readonly text: string }
  | { readonly kind: 'range' | 'length'; readonly from: string; readonly to: string }
  /** The last column is the one that the others were to determine. */
  | { readonly kind: 'contradicting' }
  | { readonly kind: 'matched' | 'unmatched' | 'other'; readonly other: OtherKeys }
);

/** A question about several columns. */
export type Study = { readonly columns: readonly string[] } & (
  | { readonly kind: 'unique' }
  | { readonly kind: 'determines'; readonly dependent: string }
  | { readonly kind: 'overlap'; readonly other: OtherKeys }
);

export interface Outcome {
  readonly verdict: string;
  readonly lines: readonly OutcomeLine[];
}

export interface OutcomeLine {
  readonly name: string;
  /** How many different keys, and in how many rows. */
  readonly keys: number;
  readonly rows: number;
  readonly examples: readonly string[];
  /** An `other` one is of the other side's rows. */
  readonly figure?: Figure;
}
