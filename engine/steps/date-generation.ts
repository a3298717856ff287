import { call, number, plus } from '../algebra/build';
import { sourceColumn } from '../algebra/column';
import { filter, mapping, project, series } from '../algebra/relation';
import { columnValue, constant, required as nonNull, operation, type Scalar } from '../algebra/scalar';
import { BIGINT, DATE, INT } from '../algebra/types';
import { bindStored } from '../expressions/bind';
import { streamOf } from '../idioms/stream';
import { defaulted, required } from '../syntax/schema';
import { choice, moment } from '../syntax/values';
import { stepType } from './step';

const COLUMN = 'DI_GENERATED_DATE';

export const dateGeneration = stepType({
  name: 'date_generation',
  icon: 'calendar',
  help: `Makes a row for each day, week or month, in the column \`${COLUMN}\`.`,
  keys: {
    start: required(moment, 'The first date.'),
    end: required(moment, 'The last date that a row may have.'),
    every: defaulted(
      choice('day', 'week', 'month'),
      'day',
      'The distance between the dates. Months are added as `add_months` adds them.',
    ),
  },
  bind(options, step) {
    const dateOf = (key: 'start' | 'end'): Scalar =>
      constant(nonNull(bindStored(options[key], DATE, `'${key}'`, step.scope), `'${key}'`));
    const [start, end] = [dateOf('start'), dateOf('end')];
    const times = (value: Scalar, factor: number): Scalar => operation('*', [value, number(factor)], BIGINT);
    const months = (date: Scalar): Scalar => plus(times(call('year', INT, date), 12), call('month', INT, date));
    const distance =
      options.every === 'month'
        ? operation('-', [months(end), months(start)], BIGINT)
        : operation('-', [end, start], INT);
    const count = call('greatest', BIGINT, plus(distance, number(1)), number(0));

    const counter = sourceColumn({ name: '', type: BIGINT, origin: step.site });
    const position = columnValue(counter);
    const all = series(counter, constant(count), step.site);
    const rows =
      options.every === 'week'
        ? filter(all, operation('=', [operation('%', [position, number(7)], BIGINT), number(0)]), step.site)
        : all;
    const date = mapping(
      COLUMN,
      options.every === 'month' ? call('add_months', DATE, start, position) : operation('+', [start, position], DATE),
      step.site,
    );
    const dates = project(rows, [date], step.site);
    return { output: streamOf(filter(dates, operation('<=', [columnValue(date.column), end]), step.site)) };
  },
});
