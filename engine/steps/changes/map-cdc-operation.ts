import {
  allSame,
  and,
  call,
  choose,
  concat,
  held,
  holds,
  isGiven,
  not,
  onlyIf,
  or,
  raise,
  shown,
  text,
  windowed,
  type Held,
} from '../../algebra/build';
import type { Column } from '../../algebra/column';
import { copied, extend, filter, window, type Relation, type Site, type SortKey } from '../../algebra/relation';
import {
  columnsIn,
  columnValue,
  converted,
  literal,
  required as nonNull,
  operation,
  type Scalar,
} from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import { bindExpression } from '../../expressions/bind';
import { unique } from '../../idioms/checks';
import { Computation } from '../../idioms/computation';
import { arranged, ascending, numbered } from '../../idioms/ordering';
import { mapRows, streamOf, type Role } from '../../idioms/stream';
import { defaulted, listOf, required } from '../../syntax/schema';
import { columnName, expression } from '../../syntax/values';
import { columnsOf, valuesOf } from '../columns';
import { bindKey } from '../query/order';
import { from, rowScope, siteIn, stepType } from '../step';

export const mapCdcOperation = stepType({
  name: 'map_cdc_operation',
  icon: 'output',
  help:
    'Turns a change log into the net operation for each key, with the values of its last change. A later table need not have the ' +
    'columns that `sequence` and `operation` read.',
  keys: {
    from,
    sequence: required(
      listOf(expression),
      'The expressions that put the changes in order. Equal ones keep the order of the input.',
    ),
    operation: required(
      expression,
      'What a row is: I for an insert, B for the image before an update, U for that after it, or D for a delete.',
    ),
    keys: defaulted(
      listOf(columnName),
      [],
      'The columns of the key. Without them every change goes on, in order, as a full history needs.',
    ),
  },
  bind(options, step) {
    const { site } = step;
    const input = step.input(options.from);
    const keys = columnsOf(input, options.keys, step);
    if (options.sequence.length === 0)
      step.report('bad-value', options.keySpans.sequence ?? site.span, 'The changes need a sequence.');
    const scope = rowScope(step, input);
    const [sequence, written] = [
      options.sequence.map((key) => bindKey(key, scope)),
      bindExpression(options.operation, scope),
    ];
    if (!keys) return undefined;

    const computation = new Computation(input.relation, site);
    const moments = sequence.map((value, at) =>
      computation.hold(nonNull(value), siteIn(step, 'sequence', options.sequence[at]?.span ?? site.span)),
    );
    const letter = computation.hold(
      letterOf(converted(written, VARCHAR)),
      siteIn(step, 'operation', options.operation.span),
    );
    const ties = [
      ...valuesOf(keys),
      ...moments.map((value) => ({ name: 'sequence', value })),
      { name: 'is a before image', value: is(letter, 'B') },
    ];
    const isClear = input.relation.ordered || keys.length === 0;
    const position = numbered(
      isClear
        ? computation.rows
        : unique(computation.rows, ties, 'changes', "Add to 'sequence' what tells their order.", site),
      site,
    );
    const order = [...moments, ...(input.relation.ordered ? [] : [not(is(letter, 'B'))]), position.value];
    const log: Log = { rows: position.relation, letter, order: ascending(order), columns: input.columns, site };
    const { rows, verdict, before } = keys.length > 0 ? netChanges(withMovedKeys(log, keys), keys) : everyChange(log);

    const changed = arranged(filter(extend(rows, [verdict], site), isGiven(verdict.read), site), order, site);
    const mappings = input.columns.map((column) => copied(column));
    const read = [...sequence, written].flatMap(columnsIn);
    const roles = new Map(
      input.columns.flatMap((column): [Column, Role][] =>
        read.includes(column) && !keys.includes(column) ? [[column, 'bookkeeping']] : [],
      ),
    );
    const stream = {
      ...streamOf(changed),
      operation: verdict.read,
      operations: ['insert', 'update', 'delete'] as const,
      before,
      roles,
    };
    return { output: mapRows(stream, mappings, site) };
  },
});

interface Log {
  readonly rows: Relation;
  readonly letter: Scalar;
  readonly order: readonly SortKey[];
  readonly columns: readonly Column[];
  readonly site: Site;
}

interface Changes {
  readonly rows: Relation;
  /** NULL for a row that goes no further. */
  readonly verdict: Held;
  readonly before: ReadonlyMap<Column, Scalar>;
}

const NOTHING = literal(null, VARCHAR);

function is(letter: Scalar, ...letters: string[]): Scalar {
  return holds(operation('in', [letter, ...letters.map(text)]));
}

function letterOf(written: Scalar): Scalar {
  const letter = call('upper', VARCHAR, call('trim', VARCHAR, written, text(' ')));
  return choose(
    is(letter, 'I', 'B', 'U', 'D'),
    letter,
    raise(concat(shown(written), ' is none of I, B, U and D. Map it with decode.'), VARCHAR),
  );
}

function everyChange({ rows, letter, order, columns, site }: Log): Changes {
  const earlier = held(windowed('lag', letter), site);
  const images = columns.map((column) => ({ ...held(windowed('lag', columnValue(column)), site), of: column }));
  return {
    rows: window(rows, { partition: [], order }, [earlier, ...images], site),
    verdict: held(
      choose(
        is(letter, 'I'),
        text('insert'),
        is(letter, 'U'),
        text('update'),
        is(letter, 'D'),
        text('delete'),
        NOTHING,
      ),
      site,
    ),
    before: new Map(
      images.map(({ of, read }) => [
        of,
        choose(is(letter, 'D'), columnValue(of), onlyIf(and(is(letter, 'U'), is(earlier.read, 'B')), read)),
      ]),
    ),
  };
}

/** An update that changes the key shows as a B of one key with a U of another just after it. That is a delete and an insert. */
function withMovedKeys(log: Log, keys: readonly Column[]): Log {
  const { letter, order, site } = log;
  const [earlier, later] = [held(windowed('lag', letter), site), held(windowed('lead', letter), site)];
  const perKey = window(log.rows, { partition: keys.map((key) => columnValue(key)), order }, [earlier, later], site);
  const [leaves, arrives] = [
    and(is(letter, 'B'), not(is(later.read, 'U'))),
    and(is(letter, 'U'), not(is(earlier.read, 'B'))),
  ];
  const [afterLeaving, beforeArriving] = [held(windowed('lag', leaves), site), held(windowed('lead', arrives), site)];
  const [previous, next] = [held(windowed('lag', letter), site), held(windowed('lead', letter), site)];
  const nextKeys = keys.map((key) => held(windowed('lead', columnValue(key)), site));
  const inLog = window(
    perKey,
    { partition: [], order },
    [afterLeaving, beforeArriving, previous, next, ...nextKeys],
    site,
  );
  // Another update may take the key that this one frees. Several Bs in a row are told apart only by their keys.
  const isSameKey = allSame(
    keys.map((key) => columnValue(key)),
    nextKeys.map(({ read }) => read),
  );
  const moves = held(and(is(letter, 'B'), is(next.read, 'U'), not(is(previous.read, 'B')), not(isSameKey)), site);
  const hasMoved = held(windowed('lag', moves.read), site);
  const [isGone, isNew] = [
    or(moves.read, and(leaves, beforeArriving.read)),
    or(hasMoved.read, and(arrives, afterLeaving.read)),
  ];
  const moved = held(choose(isGone, text('D'), isNew, text('I'), letter), site);
  const rows = extend(window(extend(inLog, [moves], site), { partition: [], order }, [hasMoved], site), [moved], site);
  return { ...log, rows: filter(rows, or(not(is(moved.read, 'B')), is(later.read, 'U')), site), letter: moved.read };
}

function netChanges({ rows, letter, order, columns, site }: Log, keys: readonly Column[]): Changes {
  const spec = { partition: keys.map((key) => columnValue(key)), order };
  const [first, later] = [held(windowed('first_value', letter), site), held(windowed('lead', letter), site)];
  const images = columns.map((column) => ({ ...held(windowed('first_value', columnValue(column)), site), of: column }));
  const [wasNew, isGone] = [is(first.read, 'I'), is(letter, 'D')];
  return {
    rows: window(rows, spec, [first, later, ...images], site),
    verdict: held(
      choose(
        or(isGiven(later.read), and(wasNew, isGone)),
        NOTHING,
        wasNew,
        text('insert'),
        isGone,
        text('delete'),
        text('update'),
      ),
      site,
    ),
    before: new Map(images.map(({ of, read }) => [of, onlyIf(is(first.read, 'B', 'D'), read)])),
  };
}
