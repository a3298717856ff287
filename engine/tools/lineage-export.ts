import { writeFileSync } from 'node:fs';
import { Failure } from '../algebra/failure';
import { extensionOf } from '../algebra/storage';
import { lineageTable } from '../analysis/lineage/tables';
import type { Lineage } from '../analysis/lineage/types';
import { writeSheet } from './sheet';

/** The file's extension says what to write. */
export async function exportLineage(lineage: Lineage, path: string): Promise<void> {
  const extension = extensionOf(path);
  if (extension === '.json') return writeFileSync(path, `${JSON.stringify(lineage, undefined, 2)}\n`);
  if (extension !== '.xlsx') throw new Failure('file_access', `${path} has to end in .xlsx or .json.`);
  await writeSheet(path, lineage.isImpact ? 'Impact' : 'Lineage', lineageTable(lineage));
}
