import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Files } from '../../support/folders';
import { Sandbox } from '../../support/sandbox';

export function reading(format: object, files: Files, keys: object = {}) {
  const steps = { In: { type: 'source', file: Object.keys(files)[0], format: 'In', ...keys } };
  return new Sandbox({
    'In.format.yaml': JSON.stringify(format),
    'Flow.dataflow.yaml': JSON.stringify({ steps }),
    ...files,
  });
}

/** Small and large files are read in different ways, which have to agree. */
export async function rowsBothWays(sandbox: Sandbox, link = 'In') {
  const [careful, quick] = await Promise.allSettled([sandbox.rows(link), sandbox.rows(link, { quickFrom: 0 })]);
  assert.deepEqual(quick, careful);
  if (careful.status === 'rejected') throw careful.reason;
  return careful.value;
}

/** Reads one file, which is given as it is. */
export function readFile(name: string, content: string | Buffer, format: object, keys: object = {}, link = 'In') {
  return rowsBothWays(reading(format, { [name]: Buffer.from(content) }, keys), link);
}

/** A project whose dataflow Write takes these rows, given as JSON, to a file of the format. Flow reads that file. */
export function writing(file: string, format: object, rows: string | object[], source: object, keys: object = {}) {
  const steps = {
    Rows: { type: 'source', file: 'rows.json', format: 'Rows' },
    Out: { type: 'target', from: 'Rows', file, format: 'In', ...keys },
  };
  return reading(
    format,
    {
      'Rows.format.yaml': JSON.stringify({ type: 'json', columns: source }),
      'rows.json': typeof rows === 'string' ? rows : JSON.stringify(rows),
      'Write.dataflow.yaml': JSON.stringify({ steps }),
    },
    { file },
  );
}

export function bytesOf(sandbox: Sandbox, file: string) {
  return readFileSync(join(sandbox.folder, file));
}
