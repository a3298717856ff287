import type { Located, Span } from './place';

export type BinaryOperator = '+' | '-' | '*' | '/' | '%' | '=' | '!=' | '<' | '<=' | '>' | '>=' | 'like';
/** `||`, `and` and `or` take any number of operands. `in` and `between` have the tested value first. */
export type Operator = BinaryOperator | '||' | 'and' | 'or' | 'not' | 'negate' | 'is null' | 'in' | 'between';

export type Expression = { readonly span: Span } & (
  | { readonly kind: 'number'; readonly text: string }
  | { readonly kind: 'text'; readonly parts: readonly TextPart[] }
  | { readonly kind: 'boolean'; readonly value: boolean }
  | { readonly kind: 'null' }
  | ColumnReference
  /** The name has its `$`, or the `$$` of a substitution parameter. */
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'call'; readonly name: Located<string>; readonly args: readonly Expression[] }
  | { readonly kind: 'operation'; readonly operator: Operator; readonly args: readonly Expression[] }
  /** `[a, b]`, which only `lookup_ext` takes. */
  | { readonly kind: 'list'; readonly items: readonly Expression[] }
  /** A column of a nested row. With just one name before it, as in `customer.name`, it reads as a qualified column. */
  | { readonly kind: 'member'; readonly of: Expression; readonly name: Located<string> }
  /** The `*` of `count(*)`. */
  | { readonly kind: 'star' }
  /** Stands for what could not be parsed. Its problem has been reported. The editor still follows the `names` in it. */
  | { readonly kind: 'invalid'; readonly names?: readonly Expression[] }
);

export interface ColumnReference {
  readonly kind: 'column';
  readonly qualifier?: Located<string>;
  readonly name: Located<string>;
  /** Set for `'Hello'`, whose quotes YAML took away: it was probably meant as a text constant. */
  readonly lostQuotes?: boolean;
}

export type TextPart = string | Insertion;

/** `[$v]`, or `{$v}` where `quoted`. */
export interface Insertion {
  readonly name: string;
  readonly quoted: boolean;
  readonly span: Span;
}

export interface Ordering {
  readonly expression: Expression;
  readonly descending: boolean;
}

export type Statement = { readonly span: Span } & (
  | { readonly kind: 'assign'; readonly variable: Located<string>; readonly value: Expression }
  | { readonly kind: 'call'; readonly call: Expression }
  | { readonly kind: 'if'; readonly condition: Expression; readonly then: Statement; readonly otherwise?: Statement }
  | { readonly kind: 'while'; readonly condition: Expression; readonly body: Statement }
  | { readonly kind: 'try'; readonly body: Statement; readonly catches: readonly CatchClause[] }
  | { readonly kind: 'return'; readonly value?: Expression }
  | { readonly kind: 'block'; readonly statements: readonly Statement[] }
);

export interface CatchClause {
  readonly errors: readonly Located<string>[];
  readonly handler: Statement;
}
