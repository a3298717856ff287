import { keys, type Yaml } from '../../editor/yaml-text';
import { hashKeyOf, parentOf, tableIn, type Hub, type Link, type Vault } from '../../project/vault/model';
import { nameKey } from '../../syntax/names';
import {
  dataflowFile,
  hashColumn,
  joining,
  LOAD_DATE,
  loadName,
  merged,
  ownTable,
  query,
  source,
  tableFile,
  target,
  type Generated,
  type Step,
} from './writing';

const FOLDER = 'points-in-time';

/** A multi-active satellite has no one version at a time, and is left out. */
export function pointInTimeOf(parent: Hub | Link, vault: Vault): Generated[] {
  const [table, hash] = [tableIn(vault.options, `pit_${parent.name}`), hashKeyOf(parent)];
  const satellites = vault.satellites.filter((each) => parentOf(each) === parent && each.key.length === 0);
  const dates = satellites.map(({ name }) => ({
    step: `Versions_Of_${name}`,
    name: `${nameKey(name)}_date`,
    type: LOAD_DATE.type,
  }));
  const until = (step: string): Yaml => keys({ inner: 'Due', on: `${step}.load_date <= Due.snapshot_date` });
  const steps: Record<string, Step> = {
    Deliveries: source(ownTable(vault, 'delivery')),
    Stored: source(table),
    Done: query('Stored', { select: keys({ load_date: 'snapshot_date' }), distinct: 'true' }),
    // This delivery is due again, since it may have come with a source or a satellite more.
    Due: query('Deliveries', {
      join: [joining('left', 'Deliveries', 'Done', ['load_date'])],
      where: 'Done.load_date is null or Done.load_date = $g_Load_Date',
      select: keys({ snapshot_date: 'Deliveries.load_date' }),
    }),
    Keys: source(parent.table),
    Known: query('Keys', { join: [until('Keys')], select: [hash, 'Due.snapshot_date'] }),
  };
  for (const { name, table: own } of satellites) {
    steps[`Stored_${name}`] = source(own);
    steps[`Versions_Of_${name}`] = query(`Stored_${name}`, {
      join: [until(`Stored_${name}`)],
      group_by: [hash, 'Due.snapshot_date'],
      select: keys({ [hash]: '', snapshot_date: 'Due.snapshot_date', load_date: 'max(load_date)' }),
    });
    steps[`Described_By_${name}`] = query(`Versions_Of_${name}`, { select: [hash, 'snapshot_date'] });
  }
  // Another vault may have dated a key later than a satellite here knew it.
  const all = merged('Offered', ['Known', ...satellites.map(({ name }) => `Described_By_${name}`)]);
  Object.assign(steps, all.steps, { Points: query(all.link, { distinct: 'true' }) });
  steps.Dated = query('Points', {
    join: dates.map(({ step }) => joining('left', 'Points', step, [hash, 'snapshot_date'])),
    add: new Map(dates.map(({ name, step }) => [name, `${step}.load_date`])),
  });
  steps.Load = target('Dated', table, 'upsert');
  const description = `For each delivery and key of ${parent.name}: the load date of each satellite's row that held then.`;
  return [
    tableFile(
      { table, description },
      FOLDER,
      [hashColumn(vault, hash), { ...LOAD_DATE, name: 'snapshot_date' }, ...dates],
      [hash, 'snapshot_date'],
    ),
    dataflowFile(loadName({ table }), FOLDER, `Computes this delivery, and those that ${table} lacks.`, steps),
  ];
}
