import type { Column } from '../../algebra/column';
import { tableName, type Table } from '../../algebra/storage';
import { commonType } from '../../algebra/type-rules';
import { writtenName } from '../../syntax/expression-parser';
import { qualifierOf } from '../../syntax/links';
import { findNamed, looseKey, nameKey, sameName } from '../../syntax/names';
import { encloses } from '../../syntax/place';
import { entryOfKey, itemsIn, textOfKey, valueOfKey, type YamlNode } from '../../syntax/yaml-tree';
import { editing } from '../changes';
import { notesOfKind, type Drafts } from '../drafts';
import { spotAt, stepAround } from '../spots';
import { addEntry } from '../yaml-edits';
import type { Fix } from './action';

interface Side {
  readonly table?: Table;
  readonly name: string;
  readonly columns: readonly Column[];
  /** What its rows are called: by its step, and by the table or format that it reads. */
  readonly nouns: readonly string[];
  /** The primary key, if it has all of it. */
  readonly keys: readonly Column[];
}

type Pair = readonly [joined: Column, side: Side, other: Column];

const MOST_PROPOSED = 4;

/** For a join or a lookup that has no `on`: first the conditions that cover a table's key, then those from names alone. */
export const proposeJoin: Fix = (drafts, { file, span }) => {
  const spot = spotAt(drafts, file, span.start);
  const [holder, step] = [spot?.around.at(-1)?.node, spot && stepAround(spot)];
  if (!step || holder?.kind !== 'map' || entryOfKey(holder, 'on')) return [];
  const joins = valueOfKey(step.value, 'join');
  const isLookup = holder === step.value && entryOfKey(holder, 'reference') !== undefined;
  const all = isLookup ? [holder] : joins ? itemsIn(joins) : [];
  if (!all.includes(holder)) return [];

  const readings = notesOfKind(drafts.notes(file), 'reads');
  const from = textOfKey(step.value, 'from');
  const sideOf = (node: YamlNode, isFirst: boolean): Side[] => {
    const reading = readings.find(
      ({ link }) => encloses(node.span, link.span) && (link.span === from?.span) === isFirst,
    );
    const alias = isFirst && isLookup ? undefined : textOfKey(node, 'as')?.value;
    return reading ? [side(drafts, alias, reading.link.value, reading.rows.columns)] : [];
  };
  const earlier = [
    ...sideOf(step.value, true),
    ...all.slice(0, all.indexOf(holder)).flatMap((join) => sideOf(join, false)),
  ];
  const [joined] = sideOf(holder, false);
  if (!joined) return [];
  const text = (pairs: readonly Pair[]): string =>
    pairs.map(([own, other, column]) => `${qualified(joined, own)} = ${qualified(other, column)}`).join(' and ');
  return [...new Set(proposals(joined, earlier).map(text))].slice(0, MOST_PROPOSED).map((condition) => ({
    title: `Join on ${condition}`,
    change: editing(file, addEntry(drafts.text(file), holder, 'on', condition)),
  }));
};

function side({ sources }: Drafts, alias: string | undefined, link: string, columns: readonly Column[]): Side {
  const name = qualifierOf(link);
  const object = sources.objectIn(columns[0]?.origin.file ?? '');
  const table = object?.kind === 'table' ? sources.definition('table', object).value : undefined;
  const keys = (table?.keys ?? []).map((key) => findNamed(columns, key));
  const stored = object?.kind === 'table' || object?.kind === 'format' ? [object.name.replace(/.*\./, '')] : [];
  return {
    name: alias ?? name,
    columns,
    nouns: [alias ?? name, name, ...stored].flatMap(singulars).filter((noun) => noun !== ''),
    table,
    keys: keys.every((key) => key !== undefined) ? keys : [],
  };
}

function proposals(joined: Side, earlier: readonly Side[]): Pair[][] {
  const byForeignKey = earlier.flatMap((other) => [
    ...referencesOf(joined, other).map((pairs) => pairs.map(([own, key]): Pair => [own, other, key])),
    ...referencesOf(other, joined).map((pairs) => pairs.map(([column, key]): Pair => [key, other, column])),
  ]);
  const byKey = earlier.flatMap((other) => [
    joined.keys
      .map((key) => referrer(other, joined, key))
      .map((column, at): Pair | undefined => column && joined.keys[at] && [joined.keys[at], other, column]),
    other.keys.map((key): Pair | undefined => {
      const column = referrer(joined, other, key);
      return column && [column, other, key];
    }),
  ]);
  const byReference = earlier.flatMap((other) =>
    joined.columns.flatMap((own) =>
      other.columns
        .filter((column) => refersTo(column, joined, own) || refersTo(own, other, column))
        .map((column): Pair[] => [[own, other, column]]),
    ),
  );
  const byName = earlier.flatMap((other) =>
    joined.columns.flatMap((own): Pair[] => {
      const column = findNamed(other.columns, own.name);
      return column && isShared(own, joined, column, other) ? [[own, other, column]] : [];
    }),
  );
  const isKeyLike = ([{ name }]: Pair): boolean => /.(id|key|code|no|nr|number)$/i.test(name);
  return [
    ...byForeignKey,
    ...byKey.filter((pairs): pairs is Pair[] => pairs.length > 0 && pairs.every((pair) => pair !== undefined)),
    ...byReference,
    ...[...byName.filter(isKeyLike), ...byName.filter((pair) => !isKeyLike(pair))].map((pair) => [pair]),
  ];
}

/** For each foreign key of one side's table to the other's: its columns, each with the one that it refers to. */
function referencesOf(side: Side, owner: Side): [Column, Column][][] {
  const keys =
    side.table?.foreignKeys?.filter(({ table }) => owner.table && sameName(table, tableName(owner.table))) ?? [];
  return keys.flatMap((key) => {
    const pairs = key.columns.flatMap((name, at): [Column, Column][] => {
      const [own, other] = [findNamed(side.columns, name), findNamed(owner.columns, key.keys[at] ?? '')];
      return own && other ? [[own, other]] : [];
    });
    return pairs.length === key.columns.length ? [pairs] : [];
  });
}

/** The column of one side that holds the other's key. */
function referrer(side: Side, owner: Side, key: Column): Column | undefined {
  const same = findNamed(side.columns, key.name);
  return (
    side.columns.find((column) => refersTo(column, owner, key)) ??
    (same && isShared(same, side, key, owner) ? same : undefined)
  );
}

/** Whether two columns of one name hold the same things. Each table has its own `id`, and a table joined to itself has all. */
function isShared(a: Column, ofA: Side, b: Column, ofB: Side): boolean {
  const isOwnId = nameKey(a.name) === 'id' && ofA.keys.includes(a) && ofB.keys.includes(b);
  const isSelfJoin = ofA.keys.length > 0 && a.origin.span === b.origin.span;
  return commonType(a.type, b.type) !== undefined && !isOwnId && !isSelfJoin;
}

/** As `customer_id` does to the `id` of customers, `country` to the `code` of countries, and `boss_id` to its own table's. */
function refersTo(column: Column, owner: Side, key: Column): boolean {
  const isKey = owner.keys.includes(key) || /^(id|key|code)$/i.test(key.name);
  const names = owner.nouns.flatMap((noun) => [noun + looseKey(key.name), noun]);
  const name = looseKey(column.name);
  const isParent =
    column.origin.file === key.origin.file && name !== looseKey(key.name) && name.endsWith(looseKey(key.name));
  return isKey && commonType(column.type, key.type) !== undefined && (names.includes(name) || isParent);
}

function singulars(name: string): string[] {
  const noun = looseKey(name.replace(/^(dim|stg|tbl)_/i, ''));
  return [noun, noun.replace(/s$/, ''), noun.replace(/es$/, ''), noun.replace(/ies$/, 'y')];
}

function qualified({ name }: Side, column: Column): string {
  return `${writtenName(name)}.${writtenName(column.name)}`;
}
