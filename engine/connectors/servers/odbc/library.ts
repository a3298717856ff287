import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Failure } from '../../../algebra/failure';

// What Rowline uses of the package `odbc`. It is compiled for a machine's driver manager, so Rowline cannot ship it.

export type Parameter = string | boolean | Buffer | null;

export interface OdbcColumn {
  readonly name: string;
  readonly dataType: number;
  readonly columnSize: number;
  readonly decimalDigits: number;
}

export interface Result extends Array<readonly unknown[]> {
  readonly count: number;
  readonly columns: readonly OdbcColumn[];
}

export interface Cursor {
  readonly noData: boolean;
  fetch(): Promise<Result>;
  close(): Promise<void>;
}

export interface OdbcConnection {
  query(sql: string, parameters?: readonly Parameter[]): Promise<Result>;
  query(sql: string, options: { cursor: true; fetchSize: number }): Promise<Cursor>;
  tables(catalog: '' | null, schema: string | null, table: string | null, type: string | null): Promise<Result>;
  columns(catalog: null, schema: string | null, table: string, column: null): Promise<Result>;
  primaryKeys(catalog: null, schema: string | null, table: string): Promise<Result>;
  foreignKeys(...tables: [null, null, null, null, string | null, string]): Promise<Result>;
  beginTransaction(): Promise<void>;
  commit(): Promise<void>;
  rollback(): Promise<void>;
  cancel(): Promise<void>;
  close(): Promise<void>;
}

export interface OdbcError extends Error {
  readonly odbcErrors?: readonly { readonly state: string; readonly message: string }[];
}

interface Library {
  connect(options: { connectionString: string; loginTimeout: number; fetchArray: true }): Promise<OdbcConnection>;
}

export function loadLibrary(projectFolder: string, datastore: string): Library {
  try {
    return createRequire(join(projectFolder, 'rowline.yaml'))('odbc') as Library;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const problem =
      code === 'MODULE_NOT_FOUND' && message.includes("'odbc'")
        ? 'is not installed'
        : `cannot be loaded (${message.split('\n')[0]})`;
    throw new Failure(
      'connection',
      `The datastore ${datastore} needs the package odbc, which ${problem}. Run \`npm install odbc\` in the project's folder, or in one above it.`,
    );
  }
}
