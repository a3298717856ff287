import { sourceColumn, type Column } from '../../algebra/column';
import { isNested } from '../../algebra/nested';
import { mapping, replay } from '../../algebra/relation';
import { bindCondition, bindExpression, bindPath } from '../../expressions/bind';
import { stored } from '../../expressions/coercion';
import { declaresColumn, describedAll, offers, usesColumn } from '../../expressions/notes';
import type { Scope } from '../../expressions/scope';
import { streamOf } from '../../idioms/stream';
import { unknownRows } from '../../steps/step';
import { counted } from '../../syntax/counted';
import { findNamed, namesOf, suggestion } from '../../syntax/names';
import type { Located } from '../../syntax/place';
import type { Named } from '../../syntax/schema';
import type { SourceOptions, VaultOptions } from '../definitions/vault';
import { tables } from '../tables';
import type { Unit } from '../unit';
import type { Role, Source, SourceKey, Taken } from './model';
import { oneOf, partOf, reportRepeats, someOf, type Declared } from './parts';

export interface BoundSource extends Source {
  readonly columns: readonly Column[];
}

export function bindSource(
  entry: Named<SourceOptions>,
  roles: readonly Declared<Role>[],
  vault: VaultOptions,
  outer: Scope,
  unit: Unit,
): BoundSource | undefined {
  const { name, span, value: options } = entry;
  const site = { file: unit.object.file, span, label: `Source ${name}` };
  const delivered = deliveredBy(entry, outer, unit);
  const scopeOver = (columns: readonly Column[]): Scope => {
    const rows = delivered ? streamOf({ ...replay(columns, site), ordered: false }) : unknownRows(site);
    return { ...outer, inputs: [{ ...rows, name }], rows };
  };
  if (options.when) bindCondition(options.when.value, outer);

  reportRepeats(options.add?.value ?? [], unit, namesOf(delivered ?? []));
  const added = (options.add?.value ?? []).map((each) => {
    const { column } = mapping(each.name, bindExpression(each.value, scopeOver(delivered ?? [])), {
      ...site,
      span: each.span,
    });
    unit.observe?.(declaresColumn(column));
    if (column.type.kind === 'null')
      unit.report('type-mismatch', each.span, `'${each.name}' needs a type, as in cast(null, 'int').`);
    return column;
  });
  const columns = [...(delivered ?? []), ...added];

  const own = roles.filter((role) => findNamed(options.keys, role.name));
  const optional = someOf(own, options.optional, `key of ${name} for`, unit);
  const keys = options.keys.flatMap((key): SourceKey[] => {
    const role = oneOf(roles, { value: key.name, span: key.span }, 'hub or role', unit);
    const values = key.value.map(({ value, node }, at) => {
      const [scalar, part] = [bindExpression(value, scopeOver(columns)), role?.hub.key[at]];
      if (role && part)
        stored({ scalar, span: value.span }, part.type, `${role.hub.name}.${part.name}`, keyReport(unit));
      return { node, type: scalar.type };
    });
    if (role && values.length !== role.hub.key.length) {
      const wanted = `${counted(role.hub.key.length, 'part')}: ${namesOf(role.hub.key).join(', ')}`;
      unit.report('arguments', key.span, `The key of ${role.hub.name} has ${wanted}. Give a value for each.`);
    }
    return role ? [{ role, values, isOptional: optional.includes(role) }] : [];
  });
  return (
    delivered && {
      ...partOf('sources', entry, vault),
      options,
      keys,
      columns: columns.filter(({ type }) => !isNested(type)),
    }
  );
}

/** Two keys that are rounded to one would become one thing. */
function keyReport({ report }: Unit): Unit['report'] {
  return (code, ...rest) => report(code === 'loses-digits' ? 'type-mismatch' : code, ...rest);
}

function deliveredBy(
  { span, value: { table, file, format } }: Named<SourceOptions>,
  scope: Scope,
  unit: Unit,
): Column[] | undefined {
  if (file) bindPath(file.value.value, scope);
  if (table ? (file ?? format) : !file || !format)
    return void unit.report(
      table ? 'conflicting-keys' : 'missing-key',
      span,
      "A source has either 'table', or 'file' and 'format'.",
    );
  const owner = table ? tables.find(table, unit) : format && scope.objects.format(format);
  return owner?.columns.map(sourceColumn);
}

/** The source's columns under their names in a table of the vault. */
export function takenFrom(
  source: BoundSource | undefined,
  written: readonly Named<Located<string>>[],
  unit: Unit,
): Taken[] {
  if (!source) return [];
  return written.flatMap(({ name, value: { value, span } }) => {
    const column = findNamed(source.columns, value);
    unit.observe?.(offers(span, () => describedAll(source)));
    if (column) unit.observe?.(usesColumn(column, span, source));
    else
      unit.report(
        'unknown-column',
        span,
        `${source.name} has no column '${value}'.${suggestion(value, namesOf(source.columns))}`,
      );
    return column ? [{ name, type: column.type, from: column.name }] : [];
  });
}
