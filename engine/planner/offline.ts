import type { Flow } from '../algebra/dataflow';
import type { Relation } from '../algebra/relation';
import type { Table } from '../algebra/storage';
import { nodesOf } from '../algebra/traversal';
import { typeName } from '../algebra/types';
import type { DatastoreSettings } from '../project/definitions/datastore';
import type { Environment } from '../project/environment';
import { SERVER_DIALECTS } from '../sql/servers';
import { nested } from '../sql/servers/block';
import { withOwnCollation } from '../sql/servers/operand';
import type { TextPart } from '../syntax/ast';
import { findNamed, nameKey } from '../syntax/names';
import { phasesOf } from './phases';
import type { Host, Placement, Pushing, Source } from './placement';
import { place } from './placer';
import { needsOf, type Needs, type Wishes } from './plan';
import { declaredSource } from './scans';

/** What a run would push, as far as the project's files tell. It takes each table for just what its file declares. */
export function placeOffline(
  flow: Flow,
  environment: Environment,
  pushing: Pushing = 'all',
  isWanted?: Wishes['isWanted'],
): { needs: Needs; placement: Placement } {
  const hosts = new Map<string, Host>();
  const hostOf = (datastore: string): Host | undefined => {
    const { name, settings } = environment.datastore(datastore);
    if (settings.type === 'duckdb') return undefined;
    const dialect = SERVER_DIALECTS[settings.type];
    let scratch = 0;
    const host = hosts.get(serverOf(settings)) ?? {
      name,
      dialect: settings.collation === 'database' ? withOwnCollation(dialect) : dialect,
      scratchName: () => `rowline_scratch_${++scratch}`,
    };
    hosts.set(serverOf(settings), host);
    return host;
  };
  const hostIn = (node: Relation): Host | undefined =>
    node.kind === 'table' ? hostOf(node.table.datastore) : 'datastore' in node ? hostOf(node.datastore) : undefined;
  const needs = needsOf(flow, { isRemote: (node) => hostIn(node) !== undefined, isWanted });
  const roots = needs.roots.map(({ relation }) => relation);
  const written = new Set(flow.loads.flatMap((load) => (load.kind === 'table' ? [hostOf(load.table.datastore)] : [])));
  const placement = place(needs.roots, {
    pushing,
    phases: phasesOf(flow, roots),
    hostOf,
    canHold: (host) =>
      written.has(host) ||
      host.dialect.tables.temporary?.needsNoRights === true ||
      nodesOf(roots).some((node) => node.kind === 'transfer' && hostIn(node) === host),
    isComputed: () => false,
    valueOf: () => undefined,
    sourceOf(node): Source | undefined {
      const host = hostIn(node);
      if (!host) return undefined;
      if (node.ordered) return { host, stored: { columns: [] }, reads: '*' };
      if (node.kind === 'table') return declaredSource(node.table, host, nameOf(node.table, environment, host));
      const columns = node.declared.map(({ name, type }) => ({ name, sqlType: typeName(type) }));
      return {
        host,
        from: nested((node.text.kind === 'literal' && node.text.value) || '…'),
        stored: { columns },
        reads: '*',
        isDeclared: true,
      };
    },
  });
  return { needs, placement };
}

function serverOf({ type, host, port, instance, connection, user, database }: DatastoreSettings): string {
  const text = (setting?: { readonly value: readonly TextPart[] }): string | undefined =>
    setting?.value.map((part) => (typeof part === 'string' ? part : part.name)).join('');
  return nameKey(
    JSON.stringify([
      type,
      text(host),
      port,
      text(instance),
      text(connection),
      text(user),
      type === 'postgres' && text(database),
    ]),
  );
}

function nameOf({ datastore, schema, name }: Table, environment: Environment, { dialect }: Host): string {
  const renamed =
    findNamed(environment.datastore(datastore).settings.schemas ?? [], schema ?? '')?.value.value ?? schema;
  return [...(renamed === undefined ? [] : [renamed]), name]
    .map((part) => dialect.identifier(dialect.tables.newName(part)))
    .join('.');
}
