import { DATETIME, sameType, typeName, VARCHAR } from '../../algebra/types';
import { bindStored } from '../../expressions/bind';
import { findNamed } from '../../syntax/names';
import type { Located, Span } from '../../syntax/place';
import type { Named } from '../../syntax/schema';
import type { LinkOptions, ReferenceOptions, SatelliteOptions, VaultOptions } from '../definitions/vault';
import { START, type ObjectFile } from '../object-files';
import type { Unit } from '../unit';
import { bindVariables } from '../variables';
import {
  hashKeyOf,
  OWN_COLUMNS,
  parentOf,
  type Link,
  type Reference,
  type Role,
  type Satellite,
  type Source,
  type Vault,
} from './model';
import { checkNames, checkTracked } from './checks';
import { checkName, declared, oneOf, partOf, reportRepeats, someOf, soundOf, type Declared } from './parts';
import { bindSource, takenFrom, type BoundSource } from './sources';
import { checkStage } from './stage';

export function bindVault(unit: Unit): Vault | undefined {
  const options = unit.sources.definition('vault', unit.object).value;
  return options && new VaultBinder(options, unit).bind();
}

class VaultBinder {
  private readonly roles: Declared<Role>[];
  private readonly sources: Declared<BoundSource>[];

  constructor(
    private readonly options: VaultOptions,
    private readonly unit: Unit,
  ) {
    const scope = unit.scope(bindVariables(unit));
    checkName(unit.object.name, START, unit);
    unit.find('datastore', options.datastore);
    if (options.schema) checkName(options.schema.value, options.schema.span, unit);
    if (options.load_date) bindStored(options.load_date.value, DATETIME, 'The load date', scope);
    if (options.delivery) bindStored(options.delivery.value, VARCHAR, 'The delivery', scope);

    if (options.sources.length === 0) unit.report('missing-key', START, "A vault needs 'sources'.");

    const used = this.usedRoles();
    this.roles = [...this.rolesOf(options, unit.object), ...used];
    const roles = options.hubs.flatMap(({ value }) => value.roles.map(({ value: name, span }) => ({ name, span })));
    reportRepeats(
      [...options.hubs, ...roles, ...options.links, ...options.satellites, ...options.references],
      unit,
      used.map(({ name }) => name),
    );
    this.sources = options.sources.map((each) =>
      declared(each, bindSource(each, this.roles, options, scope, unit), unit),
    );
  }

  bind(): Vault {
    const { options, unit } = this;
    const links = options.links.map((each) => declared(each, this.linkOf(each), unit));
    const satellites = options.satellites.map((each) => declared(each, this.satelliteOf(each, links), unit));
    const references = options.references.map((each) => declared(each, this.referenceOf(each), unit));
    const vault: Vault = {
      object: unit.object,
      options,
      sources: soundOf(this.sources),
      hubs: [...new Set(soundOf(this.roles).map(({ hub }) => hub))],
      links: soundOf(links),
      satellites: soundOf(satellites),
      references: soundOf(references),
    };
    for (const { name, value } of options.hubs) {
      this.checkColumns(value.key, [{ name }]);
      if (value.key.length === 0)
        unit.report('bad-value', value.keySpans.key ?? value.span, 'A hub needs at least one column in its key.');
      const own = satellites.filter((each) => !each.value || parentOf(each.value).name === name);
      if (value.known_by) oneOf(own, value.known_by, `satellite of ${name} called`, unit);
    }
    if (satellites.every(({ value }) => value)) for (const link of vault.links) checkTracked(link, vault, unit.report);
    checkNames(vault, unit);
    for (const source of vault.sources) checkStage(source, vault, unit.report);
    return vault;
  }

  private usedRoles(): Declared<Role>[] {
    const { options, unit } = this;
    const other = options.uses && unit.find('vault', options.uses);
    const theirs = other && unit.sources.definition('vault', other).value;
    if (!options.uses || !other || !theirs) return [];
    if (other.file === unit.object.file)
      return (unit.report('cycle', options.uses.span, 'A vault cannot use itself.'), []);
    if (theirs.hash !== options.hash)
      unit.report(
        'type-mismatch',
        options.uses.span,
        `${other.name} has \`hash: ${theirs.hash}\`, and so this vault has to.`,
      );
    return this.rolesOf(theirs, other);
  }

  private rolesOf(options: VaultOptions, vault: ObjectFile): Declared<Role>[] {
    return options.hubs.flatMap((entry) => {
      const { key, known_by, point_in_time, roles } = entry.value;
      const fields = key.map(({ name, value: type }) => ({ name, type }));
      const hub = {
        ...partOf('hubs', entry, options),
        key: fields,
        knownBy: known_by?.value,
        hasPointInTime: point_in_time,
        vault,
      };
      const names = [entry, ...roles.map(({ value, span }) => ({ name: value, span }))];
      return names.map((each) => declared(each, { name: each.name, hub }, this.unit, vault.file));
    });
  }

  private linkOf(entry: Named<LinkOptions>): Link | undefined {
    const { unit } = this;
    const { name, span, value: options } = entry;
    const roles = someOf(this.roles, options.hubs, 'hub or role', unit);
    const linked = this.roles.filter(({ value }) => value && roles.includes(value));
    const driving = someOf(linked, options.driving_key, `hub of ${name} called`, unit);
    const sources = someOf(this.sources, options.from, 'source', unit);
    if (options.hubs.length === 0 || options.hubs.length + options.key.length < 2)
      unit.report('bad-value', span, "A link needs two hubs, or one and a 'key'.");
    else if (driving.length === options.hubs.length + options.key.length)
      unit.report(
        'bad-value',
        options.keySpans.driving_key ?? span,
        'A driving key leaves out at least one hub: the one that may change.',
      );
    if (options.from.length === 0) unit.report('bad-value', options.keySpans.from ?? span, 'A link needs a source.');
    for (const written of options.from) this.requireKeys(findNamed(sources, written.value), roles, written.span);

    this.checkColumns(options.key, [entry, ...roles]);
    const [key = [], ...others] = sources.map((source) => takenFrom(source, options.key, unit));
    for (const own of others.flat()) {
      const first = findNamed(key, own.name);
      if (first && !sameType(first.type, own.type)) {
        const types = `${typeName(first.type)} in one source and ${typeName(own.type)} in another`;
        unit.report(
          'type-mismatch',
          options.keySpans.key ?? span,
          `'${own.from}' is ${types}, which would give other hash keys.`,
        );
      }
    }
    const isWhole = roles.length === options.hubs.length && sources.length === options.from.length;
    return isWhole
      ? { ...partOf('links', entry, this.options), roles, driving, sources, key, hasPointInTime: options.point_in_time }
      : undefined;
  }

  private satelliteOf(entry: Named<SatelliteOptions>, links: readonly Declared<Link>[]): Satellite | undefined {
    const { unit } = this;
    const { span, value: options } = entry;
    const of = oneOf<Role | Link>([...this.roles, ...links], options.of, 'hub, role or link', unit);
    const source = oneOf(this.sources, options.from, 'source', unit);
    const [key, columns] = [takenFrom(source, options.key, unit), takenFrom(source, options.columns, unit)];
    const hasColumns = options.key.length + options.columns.length > 0;
    if (options.tracking === hasColumns)
      unit.report(
        hasColumns ? 'conflicting-keys' : 'missing-key',
        span,
        "A satellite has either 'columns' or `tracking: true`.",
      );
    if (!of || !source) return undefined;
    this.checkColumns([...options.key, ...options.columns], [entry, parentOf({ of })]);
    if ('hub' in of) this.requireKeys(source, [of], options.from.span);
    else if (!of.sources.includes(source))
      unit.report(
        'misplaced',
        options.from.span,
        `${of.name} is not loaded from ${source.name}. Add that to its 'from'.`,
      );
    if (options.tracking && !source.options.snapshot && ('hub' in of || of.driving.length === 0))
      unit.report(
        'misplaced',
        options.keySpans.tracking ?? span,
        `Only a snapshot or a driving key shows what is deleted. If ${source.name} always has all rows, give it \`snapshot: true\`.`,
      );
    return { ...partOf('satellites', entry, this.options), of, source, key, columns, isTracking: options.tracking };
  }

  private referenceOf(entry: Named<ReferenceOptions>): Reference | undefined {
    const { unit } = this;
    const { span, value: options } = entry;
    const source = oneOf(this.sources, options.from, 'source', unit);
    if (options.key.length === 0)
      unit.report('bad-value', options.keySpans.key ?? span, 'A reference table needs a key.');
    this.checkColumns([...options.key, ...options.columns], [entry]);
    const [key, columns] = [takenFrom(source, options.key, unit), takenFrom(source, options.columns, unit)];
    return (
      source && { ...partOf('references', entry, this.options), source, key, columns, hasHistory: options.history }
    );
  }

  private requireKeys(source: Source | undefined, roles: readonly Role[], span: Span): void {
    for (const { name } of roles.filter((role) => source && !findNamed(source.options.keys, role.name)))
      this.unit.report('missing-key', span, `${source?.name} has no key for ${name}. Add it to the source's 'keys'.`);
  }

  private checkColumns(
    columns: readonly Omit<Named<Located<string>>, 'value'>[],
    keyed: readonly { readonly name: string }[],
  ): void {
    reportRepeats(columns, this.unit, [...OWN_COLUMNS, ...keyed.map(hashKeyOf)]);
  }
}
