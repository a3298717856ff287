import { dedent, type Files } from './folders';
import { Sandbox } from './sandbox';

/** The columns, as in `id int; name varchar`, and then the rows as lines of CSV. */
export type Input = readonly [columns: string, ...rows: string[]];

export function columnsOf(declared: string) {
  return Object.fromEntries(declared.split('; ').map((column) => column.split(' ')));
}

/** The files that hold the inputs' rows. */
export function inputFiles(inputs: Record<string, Input>): Files {
  return Object.fromEntries(
    Object.entries(inputs).flatMap(([name, [columns, ...rows]]) => [
      [`${name}.format.yaml`, JSON.stringify({ columns: columnsOf(columns) })],
      [`${name}.csv`, [Object.keys(columnsOf(columns)).join(), ...rows, ''].join('\n')],
    ]),
  );
}

/** A project whose dataflow Flow has a source for each input, and these steps. `rest` follows `steps`. */
export function flowOver(inputs: Record<string, Input>, steps: string, files: Files = {}, rest = '') {
  const sources = Object.keys(inputs).map((name) => `${name}: { type: source, file: ${name}.csv, format: ${name} }`);
  const lines = [...sources, ...dedent(steps).split('\n')].map((line) => `  ${line}\n`);
  return new Sandbox({
    ...inputFiles(inputs),
    'Flow.dataflow.yaml': `steps:\n${lines.join('')}${dedent(rest)}`,
    ...files,
  });
}

/** The file of a table of DWH that is made when it is needed. */
export function tableFile(name: string, columns: string, keys: string[] = []): Files {
  return { [`DWH.${name}.table.yaml`]: JSON.stringify({ create: true, keys, columns: columnsOf(columns) }) };
}

/** Numbers below a limit, the same ones for the same seed. */
export function seeded(seed: number) {
  let state = seed * 7919 + Number(process.env.SEED ?? 1);
  return (limit: number) => (state = (state * 48271) % 2147483647) % limit;
}
