import type { Format, Table } from '../../algebra/storage';
import type { Category } from '../../cleansing/vocabulary';
import type { Report } from '../../syntax/diagnostics';
import { record, type Fields, type Misplaced, type Schema, type Values } from '../../syntax/schema';
import type { YamlNode } from '../../syntax/yaml-tree';
import type { Kind, ObjectFile } from '../object-files';
import { cleansingKeys, cleansingOf } from './cleansing';
import { checkedDatastore, datastoreKeys, type DatastoreOptions } from './datastore';
import { formatKeys, formatOf } from './format';
import { glossaryKeys, type GlossaryOptions } from './glossary';
import { containerKeys, functionKeys, type ContainerOptions, type FunctionOptions } from './reusables';
import { ruleKeys, type RuleOptions } from './rule';
import {
  dataflowKeys,
  jobKeys,
  ONLY_OF_JOBS,
  workflowKeys,
  type DataflowOptions,
  type JobOptions,
  type WorkflowOptions,
} from './runnables';
import { scorecardKeys, type ScorecardOptions } from './scorecard';
import { serviceKeys, type ServiceOptions } from './service';
import { tableKeys, tableOf } from './table';
import { testKeys, type TestOptions } from './test';
import { vaultKeys, type VaultOptions } from './vault';

/** What a file of each kind says by itself, before any name in it is looked up. */
export interface Definitions {
  readonly job: JobOptions;
  readonly workflow: WorkflowOptions;
  readonly dataflow: DataflowOptions;
  readonly container: ContainerOptions;
  readonly function: FunctionOptions;
  readonly datastore: DatastoreOptions;
  readonly table: Table;
  readonly format: Format;
  readonly service: ServiceOptions;
  readonly test: TestOptions;
  readonly rule: RuleOptions;
  readonly scorecard: ScorecardOptions;
  readonly cleansing: { readonly categories: readonly Category[] };
  readonly glossary: GlossaryOptions;
  readonly vault: VaultOptions;
}

export interface Reader<T> {
  readonly keys: Fields;
  readonly schema: Schema<unknown>;
  read(root: YamlNode, object: ObjectFile, report: Report): T | undefined;
}

function reader<F extends Fields, T>(
  keys: F,
  define: (options: Values<F>, object: ObjectFile, report: Report) => T | undefined,
  misplaced?: Misplaced,
): Reader<T> {
  const schema = record(keys, [], misplaced);
  return {
    keys,
    schema,
    read(root, object, report) {
      const options = schema.read(root, report);
      return options && define(options, object, report);
    },
  };
}

const asRead = <T>(options: T): T => options;

export const READERS: { readonly [K in Kind]: Reader<Definitions[K]> } = {
  job: reader(jobKeys, asRead),
  workflow: reader(workflowKeys, asRead, ONLY_OF_JOBS),
  dataflow: reader(dataflowKeys, asRead, ONLY_OF_JOBS),
  container: reader(containerKeys, asRead),
  function: reader(functionKeys, asRead),
  datastore: reader(datastoreKeys, checkedDatastore),
  table: reader(tableKeys, tableOf),
  format: reader(formatKeys, formatOf),
  service: reader(serviceKeys, asRead),
  test: reader(testKeys, asRead),
  rule: reader(ruleKeys, asRead),
  scorecard: reader(scorecardKeys, asRead),
  cleansing: reader(cleansingKeys, cleansingOf),
  glossary: reader(glossaryKeys, asRead),
  vault: reader(vaultKeys, asRead),
};
