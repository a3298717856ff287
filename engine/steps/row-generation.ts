import { sourceColumn } from '../algebra/column';
import { mapping, project, series } from '../algebra/relation';
import { columnValue, constant, literal, operation, required, type Scalar } from '../algebra/scalar';
import { BIGINT, VARCHAR } from '../algebra/types';
import { bindStored } from '../expressions/bind';
import { valueAt } from '../idioms/repeat';
import { streamOf } from '../idioms/stream';
import type { Expression } from '../syntax/ast';
import { sameName } from '../syntax/names';
import { defaulted, listOf, mapOf, optional } from '../syntax/schema';
import { expression, text } from '../syntax/values';
import { namedMapping, stepType } from './step';

const ROW_ID = 'DI_ROW_ID';

export const rowGeneration = stepType({
  name: 'row_generation',
  icon: 'list-ordered',
  help: `Makes rows that are numbered in the column \`${ROW_ID}\`.`,
  keys: {
    count: optional(expression, 'How many rows. By default 1.'),
    start: optional(expression, 'The number of the first row. By default 0.'),
    cycle: defaulted(mapOf(listOf(text)), [], 'More columns, each of which goes round its list of texts.'),
  },
  bind(options, step) {
    const number = (key: string, given: Expression | undefined, fallback: string): Scalar =>
      given ? bindStored(given, BIGINT, `'${key}'`, step.scope) : literal(fallback, BIGINT);
    const position = sourceColumn({ name: '', type: BIGINT, origin: step.site });
    const rows = series(position, constant(number('count', options.count, '1')), step.site);
    const start = constant(required(number('start', options.start, '0')));
    const id = mapping(ROW_ID, operation('+', [columnValue(position), start], BIGINT), step.site);
    const cycles = options.cycle.map(({ name, span, value: texts }) => {
      if (sameName(name, ROW_ID)) step.report('duplicate-name', span, `${ROW_ID} is already a column.`);
      if (texts.length === 0) step.report('bad-value', span, `The cycle '${name}' needs a list of texts.`);
      return namedMapping({ value: name, span }, cycling(columnValue(position), texts), step);
    });
    return { output: streamOf(project(rows, [id, ...cycles], step.site)) };
  },
});

function cycling(position: Scalar, texts: readonly string[]): Scalar {
  const turn = operation('%', [position, literal(String(texts.length), BIGINT)], BIGINT);
  return valueAt(
    turn,
    texts.map((value) => literal(value, VARCHAR)),
  );
}
