/** A dataflow that loads a table and a file: quickly with `$$Rows` at 3, and for hours as it stands. */
export const SLOW_LOAD = {
  'rowline.yaml': 'version: 1\nparameters: { $$Rows: 100000000000 }\n',
  'Slow.dataflow.yaml': `
    steps:
      Rows: { type: row_generation, count: $$Rows }
      Few: { type: query, from: Rows, where: DI_ROW_ID < 5 or md5(DI_ROW_ID) = '' }
      Table: { type: target, from: Few, table: DWH.t, mode: recreate }
      File: { type: target, from: Few, file: out/t.csv }`,
};
