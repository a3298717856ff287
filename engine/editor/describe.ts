import { Nulls } from '../algebra/column';
import { typeName } from '../algebra/types';
import type { Entity } from '../expressions/notes';
import { findFunction } from '../functions';
import { parameterText } from '../functions/built-in';
import { signatureOf } from '../project/objects';
import type { Sources } from '../project/sources';
import { textOfKey } from '../syntax/yaml-tree';

/** A few words to stand beside its name. */
export function summaryOf(entity: Entity): string {
  switch (entity.kind) {
    case 'column':
      return typeName(entity.type) + (entity.nulls === Nulls.Never ? ' not null' : '');
    case 'variable':
      return `${typeName(entity.type)} · ${entity.role}`;
    case 'object':
      return entity.of;
    case 'built-in':
      return `(${findFunction(entity.name)?.takes.map(parameterText).join(', ')})`;
    default:
      return entity.kind;
  }
}

export interface FunctionHelp {
  readonly name: string;
  readonly parameters: readonly string[];
  readonly returns?: string;
  /** Markdown for a built-in, and the user's own text for a custom function. */
  readonly help: string;
  readonly isBuiltIn: boolean;
}

export function functionHelp(sources: Sources, name: string): FunctionHelp | undefined {
  const object = sources.find('function', name);
  if (object) {
    const { parameters = [], returns } = signatureOf(sources, object) ?? {};
    return {
      name: object.name,
      parameters: parameters.map((each) =>
        each.isOptional ? `[${each.name}: ${typeName(each.type)}]` : `${each.name}: ${typeName(each.type)}`,
      ),
      returns: returns && typeName(returns),
      help: textOfKey(sources.tree(object.file).root, 'description')?.value ?? '',
      isBuiltIn: false,
    };
  }
  const entry = findFunction(name);
  const returns =
    entry && 'returns' in entry && typeof entry.returns !== 'function' ? typeName(entry.returns) : undefined;
  return (
    entry && {
      name: entry.name,
      parameters: entry.takes.map(parameterText),
      returns,
      help: entry.help,
      isBuiltIn: true,
    }
  );
}
