import {
  hashKeyOf,
  parentOf,
  type Part,
  type Reference,
  type Satellite,
  type Source,
  type Taken,
  type Vault,
} from '../../project/vault/model';
import { drivingKeyOf, hashDiffOf } from '../../project/vault/stage';
import { hashColumn, type TableColumn } from './writing';

/** A column of the table, and that of the stage which it is loaded from. */
export type Loaded = TableColumn & Pick<Taken, 'from'>;

/** What satellites of all kinds and reference tables have in common: a row for each version of something. */
export interface Versioned extends Part {
  readonly folder: string;
  readonly source: Source;
  /** The hash that all versions of one thing share. */
  readonly id: Loaded;
  /** What else they share. A row that marks a deletion has these too. */
  readonly shared: readonly Loaded[];
  readonly attributes: readonly Loaded[];
  /** The stage's hash of the attributes. */
  readonly diff?: string;
  /** The stage's hash that is the zero key in a row that belongs to nothing. */
  readonly owner?: string;
  /** Staged rows conflict if they have one `key`, and differ in `by`. */
  readonly conflict?: { readonly key: Loaded; readonly by: string };
  /** Set where what is not delivered is deleted: all of it, or that whose `within` is delivered. */
  readonly deletion?: { readonly within?: Loaded };
  /** False where only the first version is kept. */
  readonly hasHistory: boolean;
  readonly parent?: readonly [column: string, table: string, key: string];
}

export function versionedOf(vault: Vault): Versioned[] {
  return [
    ...vault.satellites.map((each) => ofSatellite(each, vault)),
    ...vault.references.map((each) => ofReference(each, vault)),
  ];
}

function hashed(vault: Vault, name: string, from = name): Loaded {
  return { ...hashColumn(vault, name), from };
}

function ofSatellite(satellite: Satellite, vault: Vault): Versioned {
  const { of, source, key, columns, isTracking } = satellite;
  const parent = parentOf(satellite);
  const [parentKey, diff] = [hashed(vault, hashKeyOf(parent), hashKeyOf(of)), hashDiffOf(satellite)];
  const plain: Versioned = {
    ...satellite,
    ...{ folder: 'satellites', id: parentKey, shared: [], attributes: columns, diff, hasHistory: true },
    owner: 'hub' in of ? parentKey.from : undefined,
    parent: [parentKey.name, parent.table, parentKey.name],
  };
  const deleting = (within?: Loaded): Versioned['deletion'] => (source.options.snapshot ? {} : { within });
  if (isTracking) {
    const name = 'hub' in of ? undefined : drivingKeyOf(of);
    if (name === undefined) return { ...plain, deletion: deleting() };
    const driving = hashed(vault, name);
    return {
      ...plain,
      shared: [driving],
      owner: name,
      conflict: { key: driving, by: parentKey.from },
      deletion: deleting(driving),
    };
  }
  const id = key.length > 0 ? hashed(vault, hashKeyOf(satellite)) : parentKey;
  const conflict = diff === undefined ? undefined : { key: id, by: diff };
  return key.length > 0
    ? { ...plain, id, conflict, shared: [parentKey, ...key], deletion: deleting(parentKey) }
    : { ...plain, conflict };
}

function ofReference(reference: Reference, vault: Vault): Versioned {
  const { source, key, columns, hasHistory } = reference;
  const [id, diff] = [hashed(vault, hashKeyOf(reference)), hashDiffOf(reference)];
  return {
    ...reference,
    ...{ folder: 'references', id, shared: key, attributes: columns, diff, owner: id.from },
    conflict: diff === undefined ? undefined : { key: id, by: diff },
    deletion: hasHistory && source.options.snapshot ? {} : undefined,
  };
}
