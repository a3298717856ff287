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
    keys({ description: 'Sees that deliveries come in order.', script: refusal(vault) }),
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
    ['$g_Last_Date', 'datetime'],
    ...arrivals,
  ]);
}

function refusal(vault: Vault): string {
  const [{ name }, batch] = [vault.object, ownTable(vault, 'batch')];
  const latest = (table: string, comparison: string, date: string): string =>
    `lookup_ext([${table}, 'NO_CACHE', 'MAX'], [load_date], [null], [load_date, '${comparison}', ${date}])`;
  const unfinished = `The delivery of [$g_Last_Date] has not been loaded whole`;
  // A load that is dated by the clock cannot be repeated under its date, so the next one stands in for it.
  const reaction = vault.options.load_date
    ? `raise_exception('${unfinished}. Load it again first, or give it up by deleting its rows from ${batch}.')`
    : `print('${unfinished}. What it had and this one lacks may be missing from ${name}.')`;
  return `if ($g_Load_Date is null) raise_exception('The load date is NULL. Set the variables that it is made of.');
$g_Last_Date = ${latest(batch, '>', "cast('0001-01-01', 'datetime')")};
if ($g_Last_Date > $g_Load_Date)
  raise_exception('This delivery is of [$g_Load_Date], and ${name} has a later one, of [$g_Last_Date]. An older one would falsify its history.');
if ($g_Last_Date < $g_Load_Date and ${latest(ownTable(vault, 'delivery'), '=', '$g_Last_Date')} is null)
  ${reaction};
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
