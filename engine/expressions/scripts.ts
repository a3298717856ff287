import type { Command } from '../algebra/program';
import { UNKNOWN } from '../algebra/types';
import type { Statement } from '../syntax/ast';
import { bindCondition, bindExpression, bindStored } from './bind';
import type { Scope } from './scope';

export function bindScript(statements: readonly Statement[], file: string, outer: Scope): Command {
  const scope: Scope = { ...outer, allowsEffects: true };
  const bind = (statement: Statement): Command => {
    const site = { file, span: statement.span, label: '' };
    switch (statement.kind) {
      case 'assign': {
        const { value: name, span } = statement.variable;
        const variable = name.startsWith('$$') ? undefined : scope.variable(name, span);
        if (name.startsWith('$$'))
          scope.report('bad-value', span, `${name} is a substitution parameter, which a script cannot change.`);
        const value = bindStored(statement.value, variable?.type ?? UNKNOWN, name, scope);
        return { kind: 'assign', variable: name, value, site: { ...site, label: variable?.name ?? name } };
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
      case 'block':
        return { kind: 'block', commands: statement.statements.map(bind) };
    }
  };
  return { kind: 'block', commands: statements.map(bind) };
}
