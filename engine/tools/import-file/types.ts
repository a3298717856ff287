/** What the user has said about the file. The rest is worked out from its rows. */
export interface Answers {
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
  readonly type: string;
}

export interface Proposal {
  /** The keys of the format that are not at their defaults. */
  readonly keys: Readonly<Record<string, string | undefined>>;
  /** While a question is open, the columns that it is about are text. */
  readonly columns: readonly ProposedColumn[];
  readonly questions: readonly Question[];
  /** What has been assumed. */
  readonly notes: readonly { readonly text: string; readonly isAboutLines?: boolean }[];
}
