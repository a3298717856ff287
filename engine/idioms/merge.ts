import { held } from '../algebra/build';
import type { Column } from '../algebra/column';
import { OPERATIONS } from '../algebra/dataflow';
import { mapping, project, union, type Relation, type Site } from '../algebra/relation';
import { columnValue, converted, INVALID, literal, type Scalar } from '../algebra/scalar';
import { findNamed } from '../syntax/names';
import type { Role, Stream } from './stream';

/** All rows of all the streams, with their marks. Each has these columns, in types that these hold. */
export function merged(
  first: Stream,
  others: readonly Stream[],
  wanted: readonly Pick<Column, 'name' | 'type'>[],
  site: Site,
): Stream {
  const all = [first, ...others];
  const own = (stream: Stream, name: string): Column | undefined => findNamed(stream.columns, name);
  const beforeOf = (stream: Stream, { name, type }: (typeof wanted)[number]): Scalar | undefined => {
    const column = own(stream, name);
    const isNew = stream.operations.every((each) => each === 'insert' || each === 'normal');
    return (column && stream.before.get(column)) ?? (isNew ? literal(null, type) : undefined);
  };
  const remembered = all.some(({ before }) => before.size > 0)
    ? wanted.filter((column) => all.every((stream) => beforeOf(stream, column)))
    : [];
  const aligned = (stream: Stream): Relation => {
    const values = wanted.map(({ name, type }) => {
      const column = own(stream, name);
      return mapping(name, column ? converted(columnValue(column), type) : INVALID, column?.origin ?? site);
    });
    const marks = [
      stream.operation,
      ...remembered.map((column) => converted(beforeOf(stream, column) ?? INVALID, column.type)),
    ];
    return project(stream.relation, [...values, ...marks.map((mark) => held(mark, site))], site);
  };
  const relation = union(aligned(first), others.map(aligned), site);
  const columns = relation.columns.slice(0, wanted.length);
  const [operation = INVALID, ...earlier] = relation.columns.slice(wanted.length).map((column) => columnValue(column));
  const before = new Map<Column, Scalar>();
  const roles = new Map<Column, Role>();
  for (const column of columns) {
    const value = earlier[remembered.findIndex(({ name }) => name === column.name)];
    const role = all.map((stream) => stream.roles.get(own(stream, column.name) ?? column)).find((each) => each);
    if (value) before.set(column, value);
    if (role) roles.set(column, role);
  }
  const operations = OPERATIONS.filter((each) => all.some((stream) => stream.operations.includes(each)));
  return {
    relation,
    columns,
    operation,
    operations,
    before,
    roles,
    versionedBy: all.find((each) => each.versionedBy)?.versionedBy,
  };
}
