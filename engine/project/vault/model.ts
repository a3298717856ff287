import type { Type } from '../../algebra/types';
import { nameKey } from '../../syntax/names';
import type { Span } from '../../syntax/place';
import type { YamlNode } from '../../syntax/yaml-tree';
import type { SourceOptions, VaultOptions } from '../definitions/vault';
import type { ObjectFile } from '../object-files';

/** What a vault file declares, with all names resolved. */
export interface Vault {
  readonly object: ObjectFile;
  readonly options: VaultOptions;
  readonly sources: readonly Source[];
  /** Its own, and then those of the vault that it uses. */
  readonly hubs: readonly Hub[];
  readonly links: readonly Link[];
  readonly satellites: readonly Satellite[];
  readonly references: readonly Reference[];
}

export interface Part {
  readonly name: string;
  readonly span: Span;
  /** With its datastore. */
  readonly table: string;
  readonly description?: string;
}

export interface Field {
  readonly name: string;
  readonly type: Type;
}

/** A column that is loaded from this one of a source's stage. */
export interface Taken extends Field {
  readonly from: string;
}

export interface Source extends Part {
  readonly options: SourceOptions;
  /** Those that are delivered or added, but for nested ones. */
  readonly columns: readonly Field[];
  readonly keys: readonly SourceKey[];
}

export interface SourceKey {
  readonly role: Role;
  /** An expression for each part of the hub's key, with the type that it has. */
  readonly values: readonly { readonly node: YamlNode; readonly type: Type }[];
  readonly isOptional: boolean;
}

export interface Hub extends Part {
  readonly key: readonly Field[];
  readonly knownBy?: string;
  readonly hasPointInTime: boolean;
  readonly vault: ObjectFile;
}

/** A hub under its own name or another. */
export interface Role {
  readonly name: string;
  readonly hub: Hub;
}

export interface Link extends Part {
  readonly roles: readonly Role[];
  readonly driving: readonly Role[];
  readonly sources: readonly Source[];
  readonly key: readonly Taken[];
  readonly hasPointInTime: boolean;
}

export interface Satellite extends Part {
  readonly of: Role | Link;
  readonly source: Source;
  readonly key: readonly Taken[];
  readonly columns: readonly Taken[];
  readonly isTracking: boolean;
}

export interface Reference extends Part {
  readonly source: Source;
  readonly key: readonly Taken[];
  readonly columns: readonly Taken[];
  readonly hasHistory: boolean;
}

export const TABLE_PREFIXES = {
  sources: 'stg',
  hubs: 'hub',
  links: 'lnk',
  satellites: 'sat',
  references: 'ref',
} as const;
export type Section = keyof typeof TABLE_PREFIXES;

/** The columns that the vault's tables have beside the user's. */
export const OWN_COLUMNS = [
  'load_date',
  'load_end_date',
  'record_source',
  'hash_diff',
  'is_deleted',
  'source_rank',
  'error_key',
  'error_date',
];

export function tableIn({ datastore, schema }: VaultOptions, name: string): string {
  return [datastore.value, schema?.value ?? [], nameKey(name)].flat().join('.');
}

export function hashKeyOf({ name }: { readonly name: string }): string {
  return `${nameKey(name)}_hk`;
}

export function parentOf({ of }: Pick<Satellite, 'of'>): Hub | Link {
  return 'hub' in of ? of.hub : of;
}
