import { Failure } from '../algebra/failure';
import { bindVariable } from '../expressions/bind';
import type { TextPart } from '../syntax/ast';
import type { Report } from '../syntax/diagnostics';
import { findNamed, nameKey, namesOf, sameName, suggestion } from '../syntax/names';
import { allSettingsOf, settingsUnder, type DatastoreOptions, type DatastoreSettings } from './definitions/datastore';
import type { OpenLineageOptions } from './definitions/monitoring';
import type { Settings } from './definitions/settings';
import type { SmtpOptions } from './definitions/smtp';
import { PROJECT_FILE } from './object-files';
import type { Sources } from './sources';
import { globalsOf, type Typed, type Unit } from './unit';

/** A project under one configuration. */
export interface Environment {
  readonly configuration?: string;
  /** By name in lower case. One that only another configuration defines has no value. */
  readonly substitutions: ReadonlyMap<string, string | undefined>;
  readonly substitutionNames: readonly string[];
  readonly smtp?: SmtpOptions;
  readonly openLineage?: OpenLineageOptions;
  /** Set where the clock stands still. */
  readonly now?: string;
  /** Those that the editor has stored. */
  readonly secrets?: ReadonlyMap<string, string>;
  datastore(name: string): Datastore;
}

export interface Datastore {
  readonly name: string;
  readonly settings: DatastoreSettings;
}

/** The parts of all its settings in which variables are filled in. */
export function textPartsOf(settings: DatastoreSettings): TextPart[] {
  const { path, host, instance, database, catalog, connection, schema, user, domain, tenant, client, certificate } =
    settings;
  const texts = [
    path,
    host,
    instance,
    database,
    catalog,
    connection,
    schema,
    user,
    domain,
    tenant,
    client,
    certificate,
  ];
  return texts.flatMap((each) => each?.value ?? []);
}

/** Call it only for files that have passed validation. */
export function environmentOf(sources: Sources, configurationName: string | undefined): Environment {
  const { parameters = [], configurations = [], smtp, openlineage } = sources.settings.value ?? {};
  const chosen = configurationName === undefined ? undefined : findNamed(configurations, configurationName);
  if (configurationName !== undefined && !chosen) {
    const advice =
      suggestion(configurationName, namesOf(configurations)) || ` Add it under 'configurations' in ${PROJECT_FILE}.`;
    throw new Failure('execution', `There is no configuration '${configurationName}'.${advice}`);
  }
  const substitutions = new Map<string, string | undefined>();
  for (const { name } of configurations.flatMap(({ value }) => value.parameters))
    substitutions.set(nameKey(name), undefined);
  for (const { name, value } of [...parameters, ...(chosen?.value.parameters ?? [])])
    substitutions.set(nameKey(name), value);

  const datastore = (name: string): Datastore => {
    const object = sources.find('datastore', name);
    const base = object && sources.definition('datastore', object).value;
    if (!object || !base)
      throw new Failure(
        'execution',
        `There is no datastore '${name}'.${suggestion(name, namesOf(sources.all('datastore')))}`,
      );
    const wanted = chosen && (findNamed(chosen.value.datastores, name)?.value.value ?? chosen.name);
    const configuration = wanted === undefined ? undefined : findNamed(base.configurations, wanted);
    return { name: object.name, settings: settingsUnder(base, configuration?.value) };
  };
  const substitutionNames = namesOf([...parameters, ...configurations.flatMap(({ value }) => value.parameters)]);
  return {
    configuration: chosen?.name,
    substitutions,
    substitutionNames,
    smtp: chosen?.value.smtp ?? smtp,
    openLineage: chosen?.value.openlineage ?? openlineage,
    datastore,
  };
}

export function checkSettings(settings: Settings, sources: Sources, report: Report): void {
  for (const { name, span, value: wanted } of settings.configurations.flatMap(({ value }) => value.datastores)) {
    const object = sources.find('datastore', name);
    const known = object && sources.definition('datastore', object).value?.configurations;
    if (!object)
      report(
        'unknown-object',
        span,
        `There is no datastore '${name}'.${suggestion(name, namesOf(sources.all('datastore')))}`,
      );
    else if (known && !findNamed(known, wanted.value)) {
      report(
        'unknown-object',
        wanted.span,
        `${object.name} has no configuration '${wanted.value}'.${suggestion(wanted.value, namesOf(known))}`,
      );
    }
  }
}

/** A datastore belongs to no job, so its settings may name a global of any. */
export function checkDatastore(options: DatastoreOptions, unit: Unit): void {
  const { sources } = unit;
  const globals = (): Typed[] =>
    sources.all('runnable').flatMap((job) => (job.kind === 'job' ? (globalsOf(sources, job) ?? []) : []));
  const project = sources.settings.value?.configurations;
  const chosen = project?.map(({ name, value }) => findNamed(value.datastores, unit.object.name)?.value.value ?? name);
  for (const { name, span } of options.configurations) {
    if (!chosen || chosen.some((each) => sameName(each, name))) continue;
    const advice = suggestion(name, chosen) || ` Add it under 'configurations' in ${PROJECT_FILE}.`;
    unit.report('unused-configuration', span, `No configuration of the project chooses '${name}'.${advice}`);
  }
  for (const part of new Set(allSettingsOf(options).flatMap(textPartsOf))) {
    if (typeof part !== 'string') bindVariable(part.name, part.span, unit.scope(globals()));
  }
}
