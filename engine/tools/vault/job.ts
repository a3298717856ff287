import { isMapping, keys, yamlOf, type Yaml } from '../../editor/yaml-text';
import type { Source, Vault } from '../../project/vault/model';
import { namesOf } from '../../syntax/names';
import { valueOfKey, type YamlNode } from '../../syntax/yaml-tree';
import { checkOf, errorTable } from './checks';
import { deliveriesOf } from './deliveries';
import { hubOf, isOwn, linkOf } from './keys';
import { pointInTimeOf } from './points-in-time';
import { satelliteOf } from './satellites';
import { stageOf } from './stage';
import { versionedOf } from './versioned';
import { ownTable, type Generated } from './writing';

/** All that a vault stands for, with its job first. `root` is its file's YAML. */
export function objectsOf(vault: Vault, root: YamlNode): Generated[] {
  const { object, options, sources, hubs, links } = vault;
  const checks = sources.flatMap((source) => checkOf(source, vault));
  const loads = [
    ...hubs.map((hub) => hubOf(hub, vault)),
    ...links.map((link) => linkOf(link, vault)),
    ...versionedOf(vault).map((each) => satelliteOf(each, vault)),
  ];
  const points = [...hubs.filter((hub) => isOwn(hub, vault)), ...links]
    .filter(({ hasPointInTime }) => hasPointInTime)
    .map((each) => pointInTimeOf(each, vault));
  const steps = [
    keys({ description: 'Refuses a delivery that is older than the last.', script: refusal(vault) }),
    ...inParallel(sources.map(staging)),
    ...sources.map((source) => ifDelivered(source, registering(source, vault))),
    ...namesOf(checks).map(run),
    ...(checks.length > 0
      ? [keys({ description: 'Tells of the rows with a problem.', script: summary(namesOf(checks), vault) })]
      : []),
    ...inParallel(loads.flatMap(inOrder)),
    run(`Finish_${object.name}`),
    ...inParallel(points.flatMap(inOrder)),
  ];
  const description = options.description ?? `Loads one delivery into the vault ${object.name}.`;
  return [
    {
      name: `Load_${object.name}`,
      kind: 'job',
      folder: '',
      content: keys({ description, variables: variablesOf(vault, root), steps }),
    },
    ...[errorTable(vault), ...deliveriesOf(vault), ...sources.flatMap((source) => stageOf(source, vault))],
    ...[checks, ...loads, ...points].flat(),
  ];
}

function variablesOf({ options, sources }: Vault, root: YamlNode): Yaml {
  const node = valueOfKey(root, 'variables');
  const own = node && yamlOf(node);
  const arrivals = sources.flatMap(({ name, options: { when } }) =>
    when
      ? [
          [
            `$g_Has_${name}`,
            keys({ type: 'boolean', default: `ifthenelse(${yamlOf(when.node) as string}, true, false)` }),
          ] as const,
        ]
      : [],
  );
  return new Map<string, Yaml>([
    ...(own && isMapping(own) ? own : []),
    [
      '$g_Load_Date',
      keys({ type: 'datetime', default: options.load_date ? yamlOf(options.load_date.node) : 'sysutcdate()' }),
    ],
    ['$g_Later_Date', 'datetime'],
    ...arrivals,
  ]);
}

function refusal(vault: Vault): string {
  return `if ($g_Load_Date is null) raise_exception('The load date is NULL. Set the variables that it is made of.');
$g_Later_Date = lookup_ext([${ownTable(vault, 'batch')}, 'NO_CACHE', 'MAX'], [load_date], [null], [load_date, '>', $g_Load_Date]);
if ($g_Later_Date is not null)
  raise_exception('This delivery is of [$g_Load_Date], and ${vault.object.name} has a later one, of [$g_Later_Date]. An older one would falsify its history.');
`;
}

function summary(checks: readonly string[], vault: Vault): string {
  const line = (check: string): string =>
    `if (rows_inserted('${check}') > 0) print('Reported in ${ownTable(vault, 'error')} from ${check.replace('Check_', '')}: ' || rows_inserted('${check}'));\n`;
  return checks.map(line).join('');
}

function run(name: string): Yaml {
  return keys({ run: name });
}

function staging(source: Source): Yaml {
  return ifDelivered(source, run(`Stage_${source.name}`), run(`Skip_${source.name}`));
}

function registering({ name }: Source, { object }: Vault): Yaml {
  const label = (own: string): string => `audit_label('Stage_${name}', '${own}')`;
  return keys({
    run: `Register_${object.name}`,
    with: keys({ $p_Source: `'${name}'`, $p_Rows: label('$Rows'), $p_Checksum: label('$Checksum') }),
  });
}

function ifDelivered({ name, options }: Source, step: Yaml, otherwise?: Yaml): Yaml {
  return options.when ? keys({ if: `$g_Has_${name}`, then: [step], else: otherwise && [otherwise] }) : step;
}

/** One step for the dataflows among these. */
function inOrder(objects: readonly Generated[]): Yaml[] {
  const steps = namesOf(objects.filter(({ kind }) => kind === 'dataflow')).map(run);
  return steps.length > 1 ? [keys({ steps })] : steps;
}

function inParallel(steps: readonly Yaml[]): readonly Yaml[] {
  return steps.length > 1 ? [keys({ parallel: steps })] : steps;
}
