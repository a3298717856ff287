import { and, terms, TRUE } from '../../algebra/build';
import { join, type JoinKind, type Site } from '../../algebra/relation';
import { canFail, columnsIn, type Scalar } from '../../algebra/scalar';
import { bindCondition } from '../../expressions/bind';
import type { Computation } from '../../idioms/computation';
import { unlessPaired } from '../../idioms/endings';
import type { Expression } from '../../syntax/ast';
import { findNamed } from '../../syntax/names';
import type { Located } from '../../syntax/place';
import { mapped, optional, record, type Schema } from '../../syntax/schema';
import { expression, link, name } from '../../syntax/values';
import { asPartner } from '../columns';
import { warnOfCaseIn } from '../letter-case';
import type { Rejects } from '../rejects';
import { aliased, siteIn, type Input, type Step } from '../step';

export interface JoinOptions {
  readonly from: Located<string>;
  readonly as?: Located<string>;
  readonly kind: JoinKind;
  readonly on?: Expression;
}

const KINDS = ['inner', 'left', 'right', 'full', 'cross'] as const;

export const joinOptions: Schema<JoinOptions> = mapped(
  record({
    inner: optional(link, 'Joins this step, and keeps the pairs that match.'),
    left: optional(link, 'Joins this step, and also keeps the rows so far that have no partner in it.'),
    right: optional(link, 'Joins this step, and also keeps its rows that have no partner.'),
    full: optional(link, 'Joins this step, and keeps the rows of both sides that have no partner.'),
    cross: optional(link, 'Pairs every row so far with every row of this step.'),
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

/** Joins the steps to the computation's rows, which are those of `first`, and gives them as inputs. */
export function joinAll(
  first: Input,
  joins: readonly JoinOptions[],
  computation: Computation,
  rejects: Rejects,
  step: Step,
): Input[] {
  const inputs = [first];
  for (const options of joins) {
    const input = aliased(asPartner(options.from, step), options.as, step);
    const { span } = options.as ?? options.from;
    if (findNamed(inputs, input.name))
      step.report('duplicate-name', span, `Two inputs are called '${input.name}'. Give one another name with 'as'.`);
    inputs.push(input);
    const written = options.on ? bindCondition(options.on, { ...step.scope, inputs }) : TRUE;
    const site = siteIn(step, `join to ${input.name}`, options.on?.span ?? span);
    warnOfCaseIn(written, site.span, step.report);
    const on = computation.rejecting
      ? and(...terms(written).map((term) => triedFirst(term, input, computation, site)))
      : written;
    if (computation.error) rejects.takeFrom(computation);
    computation.rows = join(
      options.kind,
      [computation.rows, input.relation],
      options.kind === 'cross' ? undefined : on,
      unlessPaired(site, `the join to ${input.name}`),
    );
  }
  return inputs.slice(1);
}

/** What a comparison computes from the rows so far is tried before the join, so that its failure can reject the row. */
function triedFirst(term: Scalar, joined: Input, computation: Computation, site: Site): Scalar {
  if (term.kind !== 'operation' || term.name === 'or' || term.name === 'not') return term;
  const isOwn = (operand: Scalar): boolean =>
    canFail(operand) && !columnsIn(operand).some((column) => joined.columns.includes(column));
  return { ...term, args: term.args.map((operand) => (isOwn(operand) ? computation.hold(operand, site) : operand)) };
}
