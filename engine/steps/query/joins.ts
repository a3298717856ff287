import { copied, join, project, type JoinKind, type Relation } from '../../algebra/relation';
import { literal } from '../../algebra/scalar';
import { BOOLEAN } from '../../algebra/types';
import { bindCondition } from '../../expressions/bind';
import type { Expression } from '../../syntax/ast';
import { findNamed } from '../../syntax/names';
import type { Located } from '../../syntax/place';
import { mapped, optional, record, type Schema } from '../../syntax/schema';
import { expression, name } from '../../syntax/values';
import { siteIn, type Input, type Step } from '../step';

export interface Aliased {
  readonly from: Located<string>;
  readonly as?: Located<string>;
}

export interface JoinOptions extends Aliased {
  readonly kind: JoinKind;
  readonly on?: Expression;
}

const KINDS = ['inner', 'left', 'right', 'full', 'cross'] as const;

export const joinOptions: Schema<JoinOptions> = mapped(
  record({
    inner: optional(name, 'Joins this step, and keeps the pairs that match.'),
    left: optional(name, 'Joins this step, and also keeps the rows so far that have no partner in it.'),
    right: optional(name, 'Joins this step, and also keeps its rows that have no partner.'),
    full: optional(name, 'Joins this step, and keeps the rows of both sides that have no partner.'),
    cross: optional(name, 'Pairs every row so far with every row of this step.'),
    as: optional(name, 'Another name for the joined step.'),
    on: optional(expression, 'The condition that a pair of rows has to meet.'),
  }),
  (options, span, report) => {
    const [kind, second] = KINDS.filter((key) => options[key]);
    const from = kind && options[kind];
    if (!from || second) {
      report(
        second ? 'conflicting-keys' : 'missing-key',
        span,
        `A join names its step with one of ${KINDS.join(', ')}.`,
      );
      return undefined;
    }
    if (kind === 'cross' && options.keySpans.on)
      report('conflicting-keys', options.keySpans.on, "A cross join has no 'on'. Use `inner`.");
    if (kind !== 'cross' && !options.on)
      report(
        'no-condition',
        from.span,
        `The join has no 'on', so every row is paired with every row of ${from.value}. If that is meant, write cross.`,
      );
    return { kind, from, as: options.as, on: options.on };
  },
);

export interface Joined {
  readonly relation: Relation;
  readonly inputs: readonly [Input, ...Input[]];
}

export function joinAll(first: Aliased, joins: readonly JoinOptions[], step: Step): Joined {
  const open = ({ from, as }: Aliased): Input => {
    const input = step.input(from);
    // One link can be joined to itself, so each side gets columns of its own.
    const relation =
      joins.length > 0
        ? project(
            input.relation,
            input.columns.map((column) => copied(column)),
            step.site,
          )
        : input.relation;
    return { name: as?.value ?? input.name, relation, columns: relation.columns };
  };
  const inputs: [Input, ...Input[]] = [open(first)];
  let relation = inputs[0].relation;
  for (const options of joins) {
    const input = open(options);
    const { span } = options.as ?? options.from;
    if (findNamed(inputs, input.name))
      step.report('duplicate-name', span, `Two inputs are called '${input.name}'. Give one another name with 'as'.`);
    inputs.push(input);
    const on = options.on ? bindCondition(options.on, { ...step.scope, inputs }) : literal('true', BOOLEAN);
    const site = siteIn(step, `join to ${input.name}`, options.on?.span ?? span);
    relation = join(options.kind, [relation, input.relation], options.kind === 'cross' ? undefined : on, site);
  }
  return { relation, inputs };
}
