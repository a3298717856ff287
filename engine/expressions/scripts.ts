import { ERROR_CLASSES, type ErrorClass } from '../algebra/failure';
import type { Command } from '../algebra/program';
import { literal } from '../algebra/scalar';
import { UNKNOWN, type Type } from '../algebra/types';
import type { CatchClause, Statement } from '../syntax/ast';
import { nameKey, sameName, suggestion } from '../syntax/names';
import { bindCondition, bindExpression, bindStored, bindVariable } from './bind';
import type { Scope } from './scope';

/** `returns` is given for the script of a function. */
export function bindScript(statements: readonly Statement[], file: string, scope: Scope, returns?: Type): Command {
  const bind = (statement: Statement): Command => {
    const site = { file, span: statement.span, label: '' };
    switch (statement.kind) {
      case 'assign': {
        const { value: name, span } = statement.variable;
        const variable = name.startsWith('$$') ? undefined : bindVariable(name, span, scope);
        if (name.startsWith('$$'))
          scope.report('bad-value', span, `${name} is a substitution parameter, which a script cannot change.`);
        const value = bindStored(statement.value, variable?.type ?? UNKNOWN, name, scope);
        scope.observe?.({ kind: 'expects', span, type: value.type });
        return {
          kind: 'assign',
          variable: name,
          value,
          site: { ...site, label: variable?.kind === 'variable' ? variable.name : name },
        };
      }
      case 'call':
        return { kind: 'call', call: bindExpression(statement.call, scope), site };
      case 'if': {
        const condition = bindCondition(statement.condition, scope);
        return {
          kind: 'if',
          condition,
          then: bind(statement.then),
          otherwise: statement.otherwise && bind(statement.otherwise),
          site,
        };
      }
      case 'while':
        return {
          kind: 'while',
          condition: bindCondition(statement.condition, scope),
          body: bind(statement.body),
          site,
        };
      case 'try': {
        const body = bind(statement.body);
        const catches = statement.catches.map((clause) => ({
          errors: classesOf(clause, scope),
          handler: bind(clause.handler),
        }));
        return { kind: 'try', body, catches };
      }
      case 'return': {
        if (!returns)
          scope.report('misplaced', statement.span, 'Only a function can return. Put the rest under an `if`.');
        const type = returns ?? UNKNOWN;
        return {
          kind: 'return',
          value: statement.value ? bindStored(statement.value, type, 'The result', scope) : literal(null, type),
          site,
        };
      }
      case 'block':
        return { kind: 'block', commands: statement.statements.map(bind) };
    }
  };
  return { kind: 'block', commands: statements.map(bind) };
}

function classesOf({ errors }: CatchClause, scope: Scope): ErrorClass[] {
  if (errors.some(({ value }) => sameName(value, 'all'))) return [];
  return errors.flatMap(({ value, span }) => {
    const known = ERROR_CLASSES.find((each) => each === nameKey(value));
    if (!known)
      scope.report(
        'bad-value',
        span,
        `There is no class of errors '${value}'.${suggestion(value, ['all', ...ERROR_CLASSES])}`,
      );
    return known ?? [];
  });
}
