import assert from 'node:assert/strict';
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
