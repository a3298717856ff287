import { aggregateOf, call, coalesce, concat, number, shown } from '../algebra/build';
import { isUnknownColumns } from '../algebra/column';
import type { Audit, AuditRule, Link } from '../algebra/dataflow';
import { mapping, project, type Relation, type Site } from '../algebra/relation';
import { converted, INVALID, type Scalar } from '../algebra/scalar';
import { BIGINT, UNKNOWN, VARCHAR } from '../algebra/types';
import { bindCondition, bindExpression, bindPath } from '../expressions/bind';
import { prefixed } from '../expressions/declarations';
import { declares, describedAll, uses, usesColumn, type Entity } from '../expressions/notes';
import type { Scope } from '../expressions/scope';
import { bindScript } from '../expressions/scripts';
import type { Expression, Statement } from '../syntax/ast';
import { parseExpression } from '../syntax/expression-parser';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import type { Located } from '../syntax/place';
import { defaulted, listOf, mapped, optional, record, required, type Values } from '../syntax/schema';
import { choice, description, name, path, script, text, value } from '../syntax/values';
import { valuesOf } from './columns';
import { Grouping } from './query/grouping';

const MEASURES = ['count', 'sum', 'avg', 'checksum'] as const;

const label = mapped(
  record({
    count: optional(name, 'A link, whose rows it counts. For `Link.column`, those where that is not NULL.'),
    sum: optional(name, '`Link.column`, which it adds up. For no rows it is 0.'),
    avg: optional(name, '`Link.column`, which it averages.'),
    checksum: optional(
      name,
      "`Link.column`, or a link for all its columns. The sum of each value's hash, which ignores the order of rows.",
    ),
    description,
  }),
  (options, span, report) => {
    const [measure, other] = MEASURES.filter((key) => options[key]);
    const of = measure && options[measure];
    if (!of || other)
      report(other ? 'conflicting-keys' : 'missing-key', span, `A label has one of ${MEASURES.join(', ')}.`);
    return of && { measure, of };
  },
);

const ruleKeys = {
  check: required(
    value(
      'expression',
      (node, report) => ({ expression: parseExpression(node, report), text: node.value.trim() }),
      'expression',
    ),
    'The condition that has to hold. It sees the labels as variables.',
  ),
  on_fail: defaulted(
    choice('fail', 'warn'),
    'fail',
    'Whether a broken rule stops the dataflow, with every target as it was, or is a warning.',
  ),
  script: optional<Statement[]>(script, 'Statements to run if the rule is broken. They see the labels.'),
  email: optional(path, 'Addresses to tell if the rule is broken, with commas between.'),
  description: optional(text, 'What it is about. The message of a broken rule ends with this.'),
};

export const auditKeys = {
  labels: defaulted(prefixed('$', label), [], 'Figures about links, such as `$Read: { count: Customers }`.'),
  rules: defaulted(listOf(record(ruleKeys)), [], 'What has to hold of them before anything is committed.'),
  description,
};

export interface Audited {
  readonly file: string;
  readonly links: readonly Link[];
  /** Tells the observer what a link's name stands for. */
  noteLink(link: Located<string>): void;
}

export function bindAudit(options: Values<typeof auditKeys> | undefined, flow: Audited, outer: Scope): Audit {
  const { file } = flow;
  const labels = (options?.labels ?? []).map(({ name, span, value: { measure, of } }) => {
    const value = measured(measure, of, flow, { file, span, label: `Audit label ${name}` }, outer);
    const type = value?.columns[0]?.type ?? UNKNOWN;
    const entity: Entity = { kind: 'variable', role: 'audit label', name, type, place: { file, span } };
    outer.observe?.(declares(entity));
    return { name, value, type, entity };
  });
  const scope: Scope = {
    ...outer,
    variables: () => [...labels.map(({ entity }) => entity), ...outer.variables()],
    variable(name, span) {
      const found = findNamed(labels, name);
      if (found) outer.observe?.(uses(found.entity, span));
      return found ? { kind: 'variable', name: found.name, type: found.type } : outer.variable(name, span);
    },
  };
  const rules = (options?.rules ?? []).map(({ check, on_fail: onFail, script, email, description }): AuditRule => ({
    check: bindCondition(check.expression, scope),
    text: check.text,
    description,
    onFail,
    script: script && bindScript(script, file, scope),
    email: email && bindPath(email.value, scope),
    site: { file, span: check.expression.span, label: '' },
  }));
  return { labels: labels.flatMap(({ name, value }) => (value ? [{ name, value }] : [])), rules };
}

function measured(
  measure: (typeof MEASURES)[number],
  { value: written, span }: Located<string>,
  flow: Audited,
  site: Site,
  scope: Scope,
): Relation | undefined {
  const { links } = flow;
  const whole = measure === 'count' || measure === 'checksum' ? findNamed(links, written) : undefined;
  const [, linkName = written, columnName] = whole ? [] : (/^(.*)\.([^.]+)$/s.exec(written) ?? []);
  const link = whole ?? findNamed(links, linkName);
  const rows = {
    columns: (columnName === undefined ? undefined : link?.relation.columns) ?? [],
    relation: link?.relation,
  };
  const read = findNamed(rows.columns, columnName ?? '');
  flow.noteLink({ value: linkName, span });
  if (read) scope.observe?.(usesColumn(read, span, rows, linkName.length));
  scope.observe?.({
    kind: 'offers',
    span,
    choices: () => describedAll(rows).map((entity) => ({ entity, qualifier: linkName })),
  });
  if (!link)
    scope.report(
      'unknown-step',
      span,
      `There is no step or output '${linkName}'.${suggestion(linkName, namesOf(links))}`,
    );
  else if (!whole && columnName === undefined)
    scope.report('bad-value', span, `A ${measure} needs a column, as in ${link.name}.amount.`);
  if (!link || (!whole && columnName === undefined) || link.relation.columns.some(isUnknownColumns)) return undefined;

  const { relation } = link;
  const inner = {
    ...scope,
    observe: undefined,
    inputs: [{ name: link.name, columns: relation.columns }],
    allowsAggregates: true,
  };
  const column: Expression =
    columnName === undefined ? { kind: 'star', span } : { kind: 'column', name: { value: columnName, span }, span };
  const total =
    measure === 'checksum'
      ? checksum(
          whole
            ? concat(...valuesOf(relation.columns).flatMap(({ value }) => [shown(value), ',']))
            : converted(bindExpression(column, inner), VARCHAR),
        )
      : bindExpression({ kind: 'call', name: { value: measure, span }, args: [column], span }, inner);
  if (total === INVALID) return undefined;
  const grouping = new Grouping(relation, [], { site, report: scope.report });
  const result = grouping.overGroups(measure === 'avg' ? total : coalesce(total, converted(number(0), total.type)));
  return project(grouping.relation(), [mapping('', result, site)], site);
}

function checksum(text: Scalar): Scalar {
  return aggregateOf('sum', BIGINT, call('text hash', BIGINT, text));
}
