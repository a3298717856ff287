import { nameFrom } from '../../designer/names';
import { freeName } from '../../editor/changes';
import { keys, type Yaml } from '../../editor/yaml-text';
import { OWN_COLUMNS } from '../../project/vault/model';
import { writtenName } from '../../syntax/expression-parser';
import { findNamed, nameKey, namesOf } from '../../syntax/names';
import type { Basics } from '../profile/types';
import { unlessEmpty } from './writing';

/** What is known of a table or a file. */
export interface Found {
  readonly name: string;
  readonly read: Readonly<Record<string, string>>;
  readonly columns: readonly Basics[];
  /** Empty where it has none. */
  readonly key: readonly string[];
  /** Each has a column for each of the other's key. */
  readonly references: readonly { readonly columns: readonly string[]; readonly to: string }[];
}

interface Mapped {
  readonly role: string;
  readonly columns: readonly string[];
}

/** A code and its text. */
const [MOST_CODES, MOST_CODE_COLUMNS] = [100, 2];
const LONGEST_STEM = 36;

/** The sections of a vault file. */
export function draftOf(all: readonly Found[]): Map<string, Yaml> {
  const sections = {
    sources: new Map<string, Yaml>(),
    hubs: new Map<string, Yaml>(),
    links: new Map<string, Yaml>(),
    satellites: new Map<string, Yaml>(),
    references: new Map<string, Yaml>(),
  };
  const taken = new Set<string>();
  const named = (wanted: string, ending = ''): string => {
    const name = freeName(wanted.slice(0, LONGEST_STEM) + ending, (each) => taken.has(nameKey(each)));
    return (taken.add(nameKey(name)), name);
  };
  const isCodes = ({ columns, key, references }: Found): boolean =>
    references.length === 0 &&
    (key.length === 0 ||
      (columns.length <= MOST_CODE_COLUMNS && (columns[0]?.rows ?? 0) <= MOST_CODES && !isNamedLikeThing(key)));
  const isReferredTo = ({ name }: Found): boolean =>
    all.some(({ references }) => references.some(({ to }) => to === name));
  const isHub = (each: Found): boolean =>
    !isCodes(each) &&
    each.key.length > 0 &&
    (isReferredTo(each) ||
      !each.references.some(({ columns }) => columns.every((column) => each.key.includes(column))));
  const hubs = new Map(
    all.filter(isHub).map((each) => [each.name, { name: named(each.name), roles: [] as string[], found: each }]),
  );

  for (const each of all) {
    const { name, read, columns, key } = each;
    const own = hubs.get(name);
    const mapped: Mapped[] = own ? [{ role: own.name, columns: key }] : [];
    for (const { to, columns: theirs } of each.references) {
      const hub = hubs.get(to);
      if (!hub) continue;
      const isSecond = mapped.some(({ role }) => role === hub.name);
      if (isSecond) hub.roles.push(named(nameFrom(theirs.join('_'))));
      mapped.push({ role: (isSecond && hub.roles.at(-1)) || hub.name, columns: theirs });
    }
    const others = namesOf(columns).filter((column) => !mapped.some((one) => one.columns.includes(column)));
    const describe = (of: string, ownKey: readonly string[], attributes: readonly string[]): void => {
      if (ownKey.length + attributes.length > 0)
        sections.satellites.set(
          named(name, '_Details'),
          keys({ of, from: name, key: listed(ownKey), columns: listed(attributes) }),
        );
    };
    const relate = (first: Mapped, second: Mapped): void => {
      const link = named(`${first.role}_${second.role}`);
      sections.links.set(link, keys({ hubs: [first.role, second.role], from: name, driving_key: first.role }));
      sections.satellites.set(named(link, '_Tracking'), keys({ of: link, from: name, tracking: 'true' }));
    };
    const [first, second] = mapped;
    const [ownKey, attributes] =
      key.length > 0
        ? [others.filter((column) => key.includes(column)), others.filter((column) => !key.includes(column))]
        : [others, []];
    // A row with a NULL in a reference's key would not be loaded, so without a key its hash stands for one.
    const rowKey = !first && key.length === 0 ? freeName('row_key', (own) => findNamed(columns, own)) : undefined;
    if (!first)
      sections.references.set(
        named(name),
        keys({
          from: name,
          key: rowKey ?? listed(ownKey),
          columns: listed(rowKey ? others : attributes),
          history: 'true',
        }),
      );
    else if (own) {
      describe(own.name, [], others);
      for (const other of mapped.slice(1)) relate(first, other);
    } else if (!second) describe(first.role, ownKey, attributes);
    else {
      const link = named(name);
      sections.links.set(link, keys({ hubs: mapped.map(({ role }) => role), from: name, key: listed(ownKey) }));
      describe(link, [], attributes);
    }
    const optional = mapped.filter((one) => one.columns.some((column) => findNamed(columns, column)?.nulls));
    const values = mapped.map(
      ({ role, columns: parts }) =>
        [role, parts.length > 1 ? parts.map(writtenName) : writtenName(parts[0] ?? '')] as const,
    );
    sections.sources.set(
      name,
      keys({
        ...read,
        add: rowKey && keys({ [rowKey]: `md5(hash_input(${others.map(writtenName).join(', ')}))` }),
        keys: first && new Map<string, Yaml>(values),
        optional: unlessEmpty(optional.map(({ role }) => role)),
      }),
    );
  }
  for (const { name, roles, found } of hubs.values()) {
    const key = new Map(found.key.map((column) => [freeColumn(column), findNamed(found.columns, column)?.type ?? '']));
    sections.hubs.set(name, keys({ key, roles: unlessEmpty(roles) }));
  }
  return new Map(Object.entries(sections).filter(([, entries]) => entries.size > 0));
}

function isNamedLikeThing(key: readonly string[]): boolean {
  return key.some((column) => /id$/i.test(column));
}

function freeColumn(name: string): string {
  return OWN_COLUMNS.includes(nameKey(name)) ? `source_${name}` : name;
}

function listed(columns: readonly string[]): Yaml | undefined {
  return columns.some((name) => freeColumn(name) !== name)
    ? new Map(columns.map((name) => [freeColumn(name), name]))
    : unlessEmpty(columns);
}
