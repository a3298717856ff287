import type { FormatType } from '../../algebra/storage';

/** What the user has said about the file. The rest is worked out from its rows. */
export interface Answers {
  readonly type?: FormatType;
  readonly sheet?: string;
  readonly range?: string;
  /** What leads to the rows, with `/` between the names. For a copybook, the name of a record. */
  readonly path?: string;
  /** Those of a fixed file's columns, with commas between them. */
  readonly widths?: string;
  readonly encoding?: string;
  readonly delimiter?: string;
  readonly header?: boolean;
  /** How many lines stand above the header, or above the first row. */
  readonly skipRows?: number;
  readonly decimal?: string;
  readonly thousands?: string;
  /** A pattern, or `text` to leave all but ISO dates as they are. */
  readonly date?: string;
  /** By the columns' names. */
  readonly types?: Readonly<Record<string, string>>;
}

/** Something that the rows leave open. */
export interface Question {
  readonly text: string;
  readonly choices: readonly { readonly label: string; readonly answers: Answers }[];
}

export interface ProposedColumn {
  readonly name: string;
  /** Left out where it has `columns`, or a picture. */
  readonly type?: string;
  readonly keys?: Keys;
  readonly columns?: readonly ProposedColumn[];
}

/** Those that are not at their defaults. */
export type Keys = Readonly<Record<string, string | undefined>>;

export interface Proposal {
  readonly keys: Keys;
  /** The keys whose values are mappings. */
  readonly mappings?: Readonly<Record<string, Keys | undefined>>;
  /** Set where the file describes others, as a schema does, and has no rows itself. */
  readonly isDefinition?: boolean;
  /** While a question is open, the columns that it is about are text. */
  readonly columns: readonly ProposedColumn[];
  readonly questions: readonly Question[];
  /** What has been assumed. */
  readonly notes: readonly { readonly text: string; readonly isAboutLines?: boolean }[];
}
