import type { Format, FormatType } from '../algebra/storage';
import type { Workbench } from './duckdb/workbench';
import type { FileConnector, FileWriter } from './files/connector';
import { packing } from './files/gzip';
import type { PendingFile } from './files/pending-file';

/** Each is loaded only when it is used. */
const FILE_CONNECTORS: Readonly<Record<FormatType, () => Promise<{ readonly connector: FileConnector }>>> = {
  delimited: () => import('./delimited'),
  fixed: () => import('./fixed'),
  json: () => import('./json'),
  jsonl: () => import('./json/lines'),
  xml: () => import('./xml'),
  excel: () => import('./excel'),
  parquet: () => import('./parquet'),
  cobol: () => import('./cobol'),
  idoc: () => import('./idoc'),
};

export async function connectorOf(type: FormatType): Promise<FileConnector> {
  return (await FILE_CONNECTORS[type]()).connector;
}

export async function writerOf(format: Format, file: PendingFile, bench: Workbench): Promise<FileWriter> {
  const connector = await connectorOf(format.type);
  return packing(file, bench, (plain) => connector.write(format, plain, bench));
}
