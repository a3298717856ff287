import type { Expression, Ordering, Statement, TextPart } from './ast';
import type { Report } from './diagnostics';
import { parseExpression, parseOrdering } from './expression-parser';
import { nameKey, suggestion } from './names';
import type { Located } from './place';
import { optional, type Field, type Schema, type ValueShape } from './schema';
import { parseScript } from './script-parser';
import { pathParts, sqlParts } from './text-parts';
import { spanFinder } from './yaml-offsets';
import type { YamlText } from './yaml-tree';

type Parse<T> = (node: YamlText, report: Report) => T | undefined;

/** A schema for one YAML scalar. */
export function value<T>(label: string, parse: Parse<T>, syntax?: ValueShape['syntax']): Schema<T> {
  return {
    shape: { kind: 'value', label, syntax },
    read(node, report) {
      if (node.kind === 'text') return parse(node, report);
      const [found, start] = node.kind === 'list' ? ['a list', '['] : ['`key: value` pairs', '{'];
      const advice =
        label === 'name' || syntax === 'column'
          ? ''
          : ` A value that starts with '${start}' or holds ': ' needs double quotes.`;
      report('bad-value', node.span, `Expected one value (${label}), but YAML reads this as ${found}.${advice}`);
      return undefined;
    },
  };
}

function nonEmpty<T>(label: string, parse: Parse<T>, syntax?: ValueShape['syntax']): Schema<T> {
  const read: Parse<T> = (node, report) => {
    if (node.value.trim() !== '') return parse(node, report);
    report('bad-value', node.span, `The ${label} is missing.`);
    return undefined;
  };
  return value(label, read, syntax);
}

export const text: Schema<string> = value('text', (node) => node.value);

export const name: Schema<Located<string>> = nonEmpty('name', (node) => ({ value: node.value, span: node.span }));

/** `Step` or `Step.output`, whose rows are read. */
export const link: Schema<Located<string>> = {
  shape: { kind: 'value', label: 'name', names: 'link' },
  read(node, report) {
    if (node.kind !== 'list') return name.read(node, report);
    const advice = "To put several side by side, use a query's 'join'. To put one after another, use a merge.";
    report('bad-value', node.span, `Name one step here, without brackets. ${advice}`);
    return undefined;
  },
};

export const secretName: Schema<Located<string>> = {
  ...name,
  shape: { kind: 'value', label: 'name', names: 'secret' },
};

export const columnName: Schema<Located<string>> = nonEmpty('column', ({ value, span }) => ({ value, span }), 'column');

export const path: Schema<Located<TextPart[]>> = nonEmpty(
  'path',
  (node) => ({
    value: pathParts(node.value, spanFinder(node)),
    span: node.span,
  }),
  'path',
);

export const expression: Schema<Expression> = value('expression', parseExpression, 'expression');

export const sql: Schema<Located<TextPart[]>> = nonEmpty(
  'SQL',
  (node) => ({
    value: sqlParts(node.value, spanFinder(node)),
    span: node.span,
  }),
  'SQL',
);

/** Where only a date makes sense, `2024-01-31` is one, and no subtraction. */
export const moment: Schema<Expression> = value(
  'expression or date',
  (node, report) =>
    /^\d{4}([-.])\d\d?\1\d\d?([ T][\d:.]+)?$/.test(node.value)
      ? { kind: 'text', parts: [node.value], span: node.span }
      : parseExpression(node, report),
  'expression',
);

export const ordering: Schema<Ordering> = value('expression [desc]', parseOrdering, 'ordering');

export const script: Schema<Statement[]> = value('script', parseScript, 'script');

export const description: Field<string | undefined> = optional(text, 'A note for the people who read this.');

export function choice<const T extends string>(...choices: T[]): Schema<T> {
  const schema = value(choices.join(', '), (node, report) => {
    const chosen = choices.find((candidate) => nameKey(candidate) === nameKey(node.value));
    if (!chosen)
      report('bad-value', node.span, `'${node.value}' is not a choice here.${suggestion(node.value, choices)}`);
    return chosen;
  });
  return { ...schema, shape: { kind: 'value', label: choices.join(', '), choices } };
}

const trueOrFalse = choice('true', 'false');

export const flag: Schema<boolean> = {
  shape: trueOrFalse.shape,
  read(node, report) {
    const chosen = trueOrFalse.read(node, report);
    return chosen && chosen === 'true';
  },
};

export const wholeNumber: Schema<number> = value('whole number', (node, report) => {
  if (/^\d{1,15}$/.test(node.value)) return Number(node.value);
  report('bad-value', node.span, `Expected a whole number, 0 or more, but found '${node.value}'.`);
  return undefined;
});

const SECONDS_IN: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

/** In seconds. */
export const duration: Schema<number> = value('duration', (node, report) => {
  const [, count, unit = ''] = /^(\d{1,6}) ?([smhd])$/.exec(node.value) ?? [];
  if (count) return Number(count) * (SECONDS_IN[unit] ?? 1);
  report('bad-value', node.span, `Expected a time such as 30s, 5m, 2h or 90d, but found '${node.value}'.`);
  return undefined;
});
