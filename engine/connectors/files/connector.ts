import type { FileScan } from '../../algebra/relation';
import type { Format } from '../../algebra/storage';
import type { Workbench } from '../duckdb/workbench';
import type { Follower } from '../spool';
import type { PendingFile } from './pending-file';

export interface DataFile {
  readonly path: string;
  /** As messages and `file_name_column` show it: the way the user wrote it, with `/`. */
  readonly name: string;
}

/** One type of file. Checking rows, rejects, masks and all-or-nothing writing are the same for every type. */
export interface FileConnector {
  /** The rows straight from the files, with no places. It gives undefined where that cannot be trusted. */
  skim(scan: FileScan, files: readonly DataFile[], bench: Workbench): Promise<SkimmedRows | undefined>;
  /** All rows in their order, in as many pieces as it likes. It may stop once it has the `most` that are wanted. */
  read(scan: FileScan, files: readonly DataFile[], bench: Workbench, most: number): Promise<PlacedRows[]>;
  /** The format has its columns. */
  write(format: Format, file: PendingFile, bench: Workbench): Promise<FileWriter>;
}

/** Every text here is SQL over `from`. */
interface FileRows {
  readonly from: string;
  /** One for each column of the format. */
  readonly fields: readonly Field[];
  /** The position of the row's file in the list, from 0. */
  readonly file: string;
}

export interface Field {
  /** NULL where there is no value, or where it does not fit the column's type. */
  readonly value: string;
  /** Whether there is a value. It is asked only where `value` is NULL. */
  readonly isGiven: string;
  readonly text: string;
  /** For a nested value: a text that names what does not fit inside it, or NULL. */
  readonly problem?: string;
  /** Set where it is already known to be good in every row. */
  readonly isProven?: boolean;
}

export interface SkimmedRows extends FileRows {
  /** Conditions under which a row might have been misread. */
  readonly doubts: readonly string[];
  /** How many there are, if that is known. */
  readonly count?: number;
  /** The same rows with their places, if that takes no second reading. */
  readonly placed?: readonly PlacedRows[];
}

export interface PlacedRows extends FileRows {
  readonly line: string;
  readonly text: string;
  /** Why the row has no fields at all, or NULL. */
  readonly problem: string;
}

/** If it writes all the rows, the COPY is not needed. */
export interface Transcription {
  readonly follow: Follower;
  /** How many it has written. Undefined once it has given up. */
  readonly rows: number | undefined;
}

export interface FileWriter {
  /** A COPY of this table expression, whose columns have these names, that gives the number of rows copied. */
  statement(rows: string, names: readonly string[]): string;
  /** Begins to write a server's rows as they come. Left out where the format or the types need DuckDB. */
  readonly transcribe?: () => Transcription;
  /** How many of the copied rows are those that the file had before. */
  readonly earlierRows: number;
  /** Completes the pending file after the COPY of so many rows. */
  finish(rows: number): Promise<void>;
}
