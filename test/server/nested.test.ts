import assert from 'node:assert/strict';
import type { CompletionItem, Hover, Location, MarkupContent } from 'vscode-languageserver/node';
import { fixture } from './editor';
import { renames } from './renaming';

const format = (name = 'name: varchar(9)') => ({
  'Sale.format.yaml': `type: json\ncolumns:\n  id: int\n  order:\n    columns:\n      customer:\n        columns:\n          ${name}\n          city: varchar\n`,
});
const flow = (steps: string) => ({
  'Flow.dataflow.yaml': `steps:\n  Sales: { type: source, file: a.json, format: Sale }\n  ${steps}\n`,
});
const query = (expression: string) => ({
  ...format(),
  ...flow(`Q:\n    type: query\n    from: Sales\n    where: ${expression}`),
});

describe('a nested column in the editor', () => {
  for (const [typed, labels] of [
    ['order.‸', 'customer'],
    ['order.customer.‸', 'name city'],
    ['upper(Sales.order.customer.n‸', 'name city'],
  ])
    fixture(`is completed after ${typed}`, query(typed), async (editor) => {
      assert.equal((await editor.ask<CompletionItem[]>('completion')).map(({ label }) => label).join(' '), labels);
    });

  fixture('leads to its declaration', query("order.customer.na‸me = 'x'"), async (editor) => {
    const [{ uri, range }] = await editor.ask<Location[]>('definition');
    assert.deepEqual([editor.fileOf(uri), range.start.line], ['Sale.format.yaml', 7]);
  });

  const steps = `A: { type: query, from: Sales, select: { id: id, who: upper(order.customer.name) } }
  B: { type: nest, from: A, column: both, select: [id, who] }
  C: { type: query, from: B, select: { l‸ast: both.who } }`;
  fixture('is named as the source of a value, through a nest too', { ...format(), ...flow(steps) }, async (editor) => {
    const { value } = (await editor.ask<Hover>('hover')).contents as MarkupContent;
    assert.deepEqual(value.match(/`\w+` in/g), ['`name` in']);
  });

  renames('is renamed, and keeps its key in the file', query("order.customer.‸name = 'x'"), 'title', {
    ...query("order.customer.title = 'x'"),
    ...format('title: { type: varchar(9), header: name }'),
  });
});
