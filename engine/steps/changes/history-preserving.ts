import { and, choose, coalesce, concat, held, listed, not, onlyIf, raise, text, TRUE } from '../../algebra/build';
import { isUnknownColumns } from '../../algebra/column';
import { kept, project, tableScan } from '../../algebra/relation';
import { columnsIn, converted, INVALID, operation, type Scalar } from '../../algebra/scalar';
import { DATETIME } from '../../algebra/types';
import { bindExpression } from '../../expressions/bind';
import { accepted } from '../../expressions/coercion';
import { Computation } from '../../idioms/computation';
import { ignoreReports } from '../../syntax/diagnostics';
import { findNamed, namesOf } from '../../syntax/names';
import { refuseKeys, rowScope, siteIn, stepType, unobserved, type Input, type Step } from '../step';
import type { ChangeLog } from './change-log';
import type { Events } from './events';
import { unmoved, withKeysLeftBehind } from './moved-keys';
import { impliedGeneratedKey, namesIn, storedValues } from './table-columns';
import { bindValidity, HISTORY, historyKeys, type HistoryOptions } from './validity';
import { versionsOf } from './versions';

const NOW: Scalar = { kind: 'variable', name: 'sysdate', type: DATETIME };

export const historyPreserving = stepType({
  name: HISTORY,
  icon: 'history',
  help:
    'Keeps type 2 history: a change closes the stored version and inserts a new one. It follows a `table_comparison`, which ' +
    'then sees open versions only and feeds nothing else, or a change log.',
  keys: historyKeys,
  bind(options, step) {
    const input = step.input(options.from);
    if (input.columns.some(isUnknownColumns)) return undefined;
    if (input.history)
      refuseKeys(
        options,
        ['table', 'keys', 'generated_key'],
        `is for a change log, and ${input.name} is a comparison that says it`,
        step,
      );
    const log = input.history?.log ?? ownLog(input, options, step);
    const validity = log && bindValidity(options, log.table, step);
    if (!log || !validity) return undefined;
    const changes = { ...log.changes, relation: input.relation, name: input.name, entity: input.entity };
    const compare = options.compare ? namesIn(log.table, options.compare, step, changes) : log.compare;
    const generatedKey =
      log.generatedKey ??
      impliedGeneratedKey(log.table, [...log.keys, ...validity.columns, ...namesOf(changes.columns)]);
    if (!compare) return undefined;
    const isAttribute = (column: string): boolean =>
      !log.keys.includes(column) && !validity.columns.includes(column) && column !== generatedKey;
    const unseen = log.compared && compare.find((column) => isAttribute(column) && !log.compare.includes(column));
    if (unseen !== undefined) {
      const problem = `${input.name} does not compare '${unseen}', so a change of that alone never gets here.`;
      step.report('gaps-in-history', options.keySpans.compare ?? step.site.span, `${problem} Add it to its 'compare'.`);
    }
    const events = eventsOf(changes, log, isAttribute, options, step);
    const own = { ...log, generatedKey, compare: compare.filter(isAttribute) };
    return { output: versionsOf(events, own, validity, options.deletes, step.site) };
  },
});

function ownLog(input: Input, options: HistoryOptions, step: Step): ChangeLog | undefined {
  if (!options.table || !options.keys) {
    step.report(
      'missing-key',
      step.site.span,
      `${input.name} is no table_comparison, so this step needs its own 'table' and 'keys'.`,
    );
    return undefined;
  }
  const table = step.table(options.table);
  const keys = table && namesIn(table, options.keys, step, input);
  if (!table || !keys) return undefined;
  const site = { ...step.site, span: options.table.span };
  return {
    changes: input,
    table,
    keys,
    compare: namesOf(table.columns.filter(({ name }) => findNamed(input.columns, name) && !isBookkeeping(input, name))),
    generatedKey: namesIn(table, options.generated_key ? [options.generated_key] : [], step)?.[0],
    versions: () => tableScan(table, site),
  };
}

function isBookkeeping({ columns, roles }: Input, name: string): boolean {
  const column = findNamed(columns, name);
  return column !== undefined && roles.get(column) === 'bookkeeping';
}

function eventsOf(
  changes: Input,
  log: ChangeLog,
  isAttribute: (column: string) => boolean,
  options: HistoryOptions,
  step: Step,
): Events {
  const { site } = step;
  const { effective } = options;
  const moment = effective
    ? accepted(
        { scalar: bindExpression(effective, rowScope(step, changes)), span: effective.span },
        'date',
        step.report,
      )
    : NOW;
  // A comparison has matched the columns already.
  const matching = log.compared ? { ...unobserved(step), report: ignoreReports } : step;
  const values = storedValues(changes, log.table, columnsIn(moment), options.from.span, matching);
  const written = log.keys.map((name) => values.get(name) ?? INVALID);
  const { relation, isLeft, ...moved } = log.compared
    ? unmoved(changes, written)
    : withKeysLeftBehind(changes, written, site);
  const keys = log.keys.map((name, at) => ({ name, value: moved.keys[at] ?? INVALID }));
  const exists = and(operation('!=', [changes.operation, text('delete')]), not(isLeft));

  const computation = new Computation(relation, site);
  const given = converted(
    computation.hold(moment, effective ? siteIn(step, 'effective', effective.span) : site),
    DATETIME,
  );
  const missing = raise(
    concat("'effective' is NULL for the key (", listed(keys), '). Give it a value, as with nvl.'),
    DATETIME,
  );
  const fields = {
    at: held(coalesce(given, choose(log.compared ? exists : TRUE, missing, NOW)), site),
    exists: held(exists, site),
    keys: keys.map(({ name, value }) => held(value, site, name)),
    // A delete need not have sound values.
    attributes: [...values]
      .filter(([name]) => isAttribute(name))
      .map(([name, value]) => held(onlyIf(exists, value), site, name)),
  };
  const isPaired = held(operation('!=', [changes.operation, text('insert')]), site);
  const own = [fields.at, fields.exists, ...fields.keys, ...fields.attributes];
  return {
    ...fields,
    relation: project(computation.rows, [...own, isPaired, ...(log.compared ?? []).map(kept)], site),
    at: fields.at.read,
    exists: fields.exists.read,
    // A row that comes back still has the time of its last change, which is from before it went.
    returnsAt: log.compared && columnsIn(moment).length > 0 ? NOW : undefined,
    pairing: log.compared && { open: { columns: log.compared }, hasOpen: isPaired.read },
  };
}
