import { typeName, type Type } from '../../algebra/types';
import { describedAll, type ColumnEntity, type Note } from '../../expressions/notes';
import type { Kind } from '../../project/object-files';
import { encloses, type Span } from '../../syntax/place';
import { entriesIn, textOfKey, valueOfKey } from '../../syntax/yaml-tree';
import { notesOfKind } from '../drafts';
import { spotAt, stepAround, type Spot } from '../spots';
import { isMapping, keys, type Yaml } from '../yaml-text';
import type { Action, Fix } from './action';
import { columnsYaml, creating } from './new-files';

/** The new file has what its first use asks of it. */
export const createObject: Fix = (drafts, { file, span }) => {
  const notes = drafts.notes(file);
  const missing = notesOfKind(notes, 'misses').find(({ name }) => encloses(span, name.span));
  const spot = spotAt(drafts, file, span.start);
  if (!missing || !spot) return [];
  const { value: name } = missing.name;
  const create = (kind: Kind, content: Readonly<Record<string, Yaml | undefined>>): Action[] =>
    creating(drafts, file, { name, kind }, keys(content), `Create the ${kind} ${name}`);
  const holder = spot.around.at(-1)?.node;
  const named = (key: string, value: (at: number) => Yaml): Yaml | undefined => {
    const entries = entriesIn(valueOfKey(holder, key));
    return entries.length > 0 ? new Map(entries.map((entry, at) => [entry.key.value, value(at)])) : undefined;
  };
  const parameters = named('with', (at) => written(typesPassed(span, notes)[at]));
  const given = columnsGiven(notes, spot);
  const columns = given.length > 0 ? columnsYaml(given) : keys({ id: 'int' });
  switch (missing.of) {
    case 'runnable':
      return [
        ...create('dataflow', { parameters, steps: new Map() }),
        ...create('workflow', { parameters, steps: [] }),
      ];
    case 'container':
      return create('container', { parameters, inputs: named('inputs', () => new Map()), steps: new Map() });
    case 'function':
      return create('function', functionFor(span, notes));
    case 'datastore':
      return create('datastore', { type: 'duckdb', path: `${name.toLowerCase()}.duckdb` });
    case 'table':
      return create('table', { create: given.length > 0 ? 'true' : undefined, columns });
    case 'format':
      return create('format', { columns });
    case 'rule': {
      const [first] = parameters && isMapping(parameters) ? parameters.keys() : [];
      const own = {
        parameters: parameters ?? keys({ $Value: 'varchar' }),
        expression: `${first ?? '$Value'} is not null`,
      };
      return create('rule', { dimension: 'completeness', ...own });
    }
    case 'cleansing':
      return create('cleansing', { categories: new Map() });
    default:
      return [];
  }
};

/** What a target, or a step that compares with a table, is given. */
function columnsGiven(notes: readonly Note[], spot: Spot): ColumnEntity[] {
  const from = textOfKey(stepAround(spot)?.value, 'from');
  const isStepsOwn =
    spot.around.at(-1)?.types !== undefined && ['table', 'format'].includes(spot.around.at(-1)?.entry?.key.value ?? '');
  const rows = isStepsOwn ? notesOfKind(notes, 'reads').find(({ link }) => link.span === from?.span)?.rows : undefined;
  return rows ? describedAll(rows) : [];
}

function typesPassed(name: Span, notes: readonly Note[]): readonly Type[] {
  return notesOfKind(notes, 'passes').find(({ span }) => span.start === name.start)?.types ?? [];
}

/** Other callers may have longer text. */
function written(type: Type | undefined): string {
  return !type || ['varchar', 'null', 'unknown'].includes(type.kind) ? 'varchar' : typeName(type);
}

function functionFor(name: Span, notes: readonly Note[]): Record<string, Yaml | undefined> {
  const types = typesPassed(name, notes);
  const returns = notesOfKind(notes, 'expects').find(({ span }) => span.start === name.start)?.type;
  return {
    parameters: types.length > 0 ? new Map(types.map((type, at) => [`$p_${at + 1}`, written(type)])) : undefined,
    returns: written(returns),
    script: "raise_exception('This function is not written yet.');",
  };
}
