import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { problemsIn } from '../engine/workspace/problems';
import { loadProject } from '../engine/workspace/project-folder';
import { rowline } from './support/command-line';
import { example } from './support/examples';
import { needsSharedData, SHARED_DATA } from './support/needs';
import { table, type Sandbox } from './support/sandbox';
import { useServer } from './support/servers';
import { generated } from './support/vaults';

const PERIODS = [1, 2, 3];
const TOTALS = 'select source, period, gross, revenue from mart_totals order by 1 desc, 2';

/** A file's rows, by a plain split. No field that is asked for has a semicolon. */
const rowsOf = (path: string) =>
  readFileSync(join(SHARED_DATA, 'willibald', `${path}.csv`), 'utf8')
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split(/[;]/).map((field) => field.trim()))
    .filter((fields) => fields.some(Boolean));
const shop = (period: number, name: string) => rowsOf(`webshop/p${period}/${name}`);
const iso = (date: string) => date.split('.').reverse().join('-');
const sorted = (rows: unknown[][]) => rows.map(String).sort();

describe('examples/willibald-vault', function () {
  this.timeout(300_000);

  it('has no problem, and its files are as its vaults generate them', () => {
    const project = example('willibald-vault');
    assert.deepEqual(problemsIn(loadProject(project.folder)), []);
    for (const name of ['Raw', 'Business'])
      assert.deepEqual(generated(project, name), { texts: [], removed: [], edited: [], notes: [] });
  });

  it('has a lineage from revenue to the columns of the files', async () => {
    const { stdout } = await rowline(example('willibald-vault').folder, 'lineage', 'DWH.mart_totals.revenue');
    const files = new Set(stdout.match(/\w+\.csv\.\w+/g));
    const roadshow = ['Menge', 'Preis', 'Rabatt'].map((name) => `rs_bestellung.csv.${name}`);
    assert.deepEqual([...files].sort(), [
      'bestellung.csv.Rabatt',
      'position.csv.Menge',
      'position.csv.Preis',
      ...roadshow,
    ]);
  });

  it('runs on its own rows', async () => {
    const project = example('willibald-vault');
    for (const period of PERIODS) await project.run('Load_Vault', { set: [['g_Period', String(period)]] });
    // Worked out from the files in its folder `data`.
    assert.deepEqual(
      await project.query(TOTALS),
      table(
        'webshop,1,48.00,47.46',
        'webshop,2,47.00,46.46',
        'webshop,3,77.00,76.16',
        'roadshow,1,50.00,46.65',
        'roadshow,2,60.00,56.15',
        'roadshow,3,70.00,65.66',
      ),
    );
  });
});

for (const server of ['duckdb', 'postgres'] as const) {
  describe(`the Willibald challenge on ${server}`, function () {
    this.timeout(900_000);
    before(needsSharedData);
    const fresh = useServer(server);
    let project: Sandbox;
    const loading = (period: number) => ({ set: [['g_Period', String(period)]] as const });
    const lines = async (sql: string) => sorted(await project.query(sql));
    const PERIOD = (date: string) => `(select delivery from raw_delivery d where d.load_date = ${date})`;
    const errors = (object: string) =>
      lines(`select ${PERIOD('e.load_date')}, problem, source_row from raw_error e where object = '${object}'`);
    const totals: unknown[] = [];

    before(async () => {
      project = example('willibald-vault').write({ 'DWH.datastore.yaml': (await fresh()).read('DWH.datastore.yaml') });
      const data = join(project.folder, 'data', 'willibald');
      cpSync(join(SHARED_DATA, 'willibald'), data, { recursive: true });
      // The files hold no duplicates, no row without a key, and no club that is invalid.
      const add = (file: string, ...rows: string[]) =>
        appendFileSync(join(data, 'webshop', `${file}.csv`), `\n${rows.join('\n')}\n`);
      const products = readFileSync(join(data, 'webshop', 'p2', 'produkt.csv'), 'utf8').split(/\r?\n/);
      add(
        'p2/produkt',
        products.find((line) => line.startsWith('20;'))!,
        products.find((line) => line.startsWith('21;'))!.replace(/;[^;]*$/, ';other'),
      );
      add('p1/lieferdienst', ';No key;;;;;;;;', ' ;Nor this;;;;;;;;');
      for (const [at, club] of ['VolleRose', 'Nowhere', 'VolleRose'].entries())
        add(`p${at + 1}/kunde`, `5000;${club};A;B;;;;;;;;`);
      for (const period of PERIODS) {
        await project.run('Load_Vault', loading(period));
        totals.push(await project.query(TOTALS));
      }
    });

    it('has the published figures after each period, to the cent', () => {
      const all = rowsOf('expected-figures').map(([line]) => line.split(',').toSpliced(2, 1));
      assert.equal(all.length, 6);
      assert.deepEqual(
        totals,
        PERIODS.map((period) => all.filter(([, own]) => Number(own) <= period)),
      );
    });

    it('1, 13: reports the hierarchy of categories as each delivery had it', async () => {
      const expected = PERIODS.flatMap((period) => {
        const all = shop(period, 'produktkategorie');
        const topOf = (row: string[]): string => (row[1] ? topOf(all.find(([id]) => id === row[1])!) : row[2]);
        return all.map((row) => [period, ...row, topOf(row)]);
      });
      assert.deepEqual(
        await lines('select period, category_id, parent_id, category, top_category from mart_category'),
        sorted(expected),
      );
    });

    it("2: has each delivery's residences", async () => {
      const held = `select delivery, customer_id, moved_in, moved_out, city from sat_customer_residences_history s join hub_customer using (customer_hk)
        join raw_delivery d on s.load_date <= d.load_date and (load_end_date is null or d.load_date < load_end_date) where is_deleted = 0`;
      const expected = PERIODS.flatMap((period) =>
        shop(period, 'wohnort').map((row) => [period, row[0], iso(row[1]), iso(row[2]), row[7]]),
      );
      assert.deepEqual(await lines(held), sorted(expected));
    });

    it("3: gives each line its order, and follows a customer's club to NULL, another, an invalid one and back", async () => {
      const owners = 'from lnk_order_line join hub_order o using (order_hk) join hub_line l using (line_hk)';
      assert.deepEqual(
        await lines(`select count(*) - count(distinct line_hk), count(nullif(o.order_id, l.order_id)) ${owners}`),
        ['0,0'],
      );
      const held = `select delivery, customer_id, club_id from sat_customer_club_tracking_history s
        join lnk_customer_club l using (customer_club_hk) join hub_customer c on c.customer_hk = l.customer_hk join hub_club using (club_hk)
        join raw_delivery d on s.load_date <= d.load_date and (load_end_date is null or d.load_date < load_end_date) where is_deleted = 0`;
      const added = ['1,5000,VolleRose', '2,5000,Nowhere', '3,5000,VolleRose'].map((line) => [line]);
      assert.deepEqual(
        await lines(held),
        sorted([
          ...added,
          ...PERIODS.flatMap((period) => shop(period, 'kunde').map(([id, club]) => [period, id, club])),
        ]),
      );
      assert.match((await errors('hub_club')).join('\n'), /^2,unknown key,\{"KundeID":5000,.*$/);
    });

    it('4: has every delivery once', async () => {
      const stored = `select order_id, line_id, address_id, carrier_id, delivered_on from lnk_delivery
        join hub_line using (line_hk) join hub_address using (address_hk) join hub_carrier using (carrier_hk)`;
      const all = sorted(PERIODS.flatMap((period) => shop(period, 'lieferung').map((row) => row.with(4, iso(row[4])))));
      assert.deepEqual(await lines(stored), [...new Set(all)]);
    });

    it('5: has the orders of both systems in one hub', async () => {
      const all = sorted(
        PERIODS.flatMap((period) => [
          ...shop(period, 'bestellung').map(([id]) => [id, 'Bestellung']),
          ...rowsOf(`roadshow/p${period}/rs_bestellung`).map(([id]) => [id, 'Roadshow']),
        ]),
      );
      assert.deepEqual(await lines('select order_id, record_source from hub_order where order_id is not null'), [
        ...new Set(all),
      ]);
    });

    it('6: has a reference table, and one with history', async () => {
      assert.deepEqual(
        await lines('select product_type, name from ref_product_type'),
        sorted(rowsOf('reference/p1/ref_produkt_typ')),
      );
      const bands = 'select days_from, days_to, band, rating from ref_punctuality';
      assert.deepEqual(await lines(`${bands}_current`), sorted(rowsOf('reference/p2/href_termintreue')));
      assert.deepEqual(
        await lines(`${bands} where load_date = '2022-03-14'`),
        sorted(rowsOf('reference/p1/href_termintreue')),
      );
    });

    it('7: loads identical rows once, and reports those that conflict', async () => {
      assert.deepEqual(
        await lines(
          'select product_id, count(*) from sat_product_details join hub_product using (product_hk) where product_id in (20, 21) group by 1',
        ),
        ['20,1', '21,1'],
      );
      assert.deepEqual(
        (await errors('sat_product_details')).map((line) => line.slice(0, 26)),
        ['2,conflict,{"ProduktID":21', '2,conflict,{"ProduktID":21'],
      );
    });

    it('8: reports rows without a key under the zero key', async () => {
      const zero = `select problem, source_row like '%"No%' from raw_error join hub_carrier on carrier_hk = hash_key where carrier_id is null`;
      assert.deepEqual(await lines(zero), ['missing key,true', 'missing key,true']);
    });

    it('9, 10: has three versions of customer 107, and sees customer 70 go and return', async () => {
      const of = (column: string, satellite: string, id: number) =>
        lines(
          `select ${PERIOD('s.load_date')}, ${column} from sat_customer_${satellite} s join hub_customer using (customer_hk) where customer_id = ${id}`,
        );
      assert.deepEqual(await of('given_name', 'details', 107), ['1,Waltraud', '2,Walter', '3,Waltraud']);
      assert.deepEqual(await of('is_deleted', 'tracking', 70), ['1,0', '2,1', '3,0']);
    });

    it('11: loads and reports the addresses of unknown customers', async () => {
      const loaded = `select customer_id from lnk_address_customer join hub_customer using (customer_hk)
        join sat_address_details using (address_hk) where customer_id between 990 and 999`;
      const reported = `select customer_id from raw_error e join hub_customer on customer_hk = hash_key where e.record_source = 'Lieferadresse'`;
      const expected = sorted(shop(1, 'lieferadresse').flatMap(([, id]) => (Number(id) > 990 ? [[id]] : [])));
      assert.deepEqual(
        [await lines(loaded), await lines(reported), new Set(expected)],
        [expected, expected, new Set(['997', '998', '999'])],
      );
    });

    it('12: counts a deleted order until it is deleted', async () => {
      const last = `select order_id, max(period) from mart_sale where order_id in ('99', '220', '465', '1288', '1470') group by 1`;
      assert.deepEqual(await lines(last), ['1288,2', '1470,2', '220,1', '465,1', '99,1']);
    });

    it("14: links a club's own orders to it, and finds the roadshow's buyers by their cards", async () => {
      const own = PERIODS.flatMap((period) =>
        shop(period, 'vereinspartner').flatMap(([club, contact]) =>
          shop(period, 'bestellung').flatMap(([id, customer]) => (customer === contact ? [[period, id, club]] : [])),
        ),
      );
      assert.deepEqual(
        await lines(
          `select distinct period, order_id, club_id from mart_sale where source = 'webshop' and club_id is not null`,
        ),
        sorted(own),
      );
      const months = 'Jan Feb Mrz Apr Mai Jun Jul Aug Sep Okt Nov Dez'.split(' ');
      const spellings = (expiry: string) =>
        [expiry, `${expiry.slice(3)}/23`].flatMap((each) => [
          each,
          `${months[Number(each.slice(0, 2)) - 1]} ${each.slice(3)}`,
        ]);
      const customers = PERIODS.flatMap((period) => shop(period, 'kunde'));
      const buyers = PERIODS.flatMap((period) => rowsOf(`roadshow/p${period}/rs_bestellung`)).map(
        ([id, customer, , , card, expiry, company, product]) => {
          const holder = customers.find(
            (row) => card && row[9] === card && row[11] === company && spellings(row[10]).includes(expiry),
          );
          return [id, product, customer || holder?.[0]];
        },
      );
      assert.deepEqual(
        await lines(`select order_id, product_id, customer_id from mart_sale where source = 'roadshow' and period = 3`),
        sorted(buyers),
      );
    });

    it('15: has revenue by category, club and punctuality, and the open orders', async () => {
      assert.deepEqual(await lines('select period, count(*) from mart_open_orders group by 1'), [
        '1,20',
        '2,30',
        '3,32',
      ]);
      const cents = (text: string) => Math.round(Number(text.replace(',', '.')) * 100);
      const expected = new Map<string, number>();
      for (const period of PERIODS) {
        const by = (name: string) => new Map(shop(period, name).map((row) => [row[0], row]));
        const [products, categories, orders, positions] = [
          by('produkt'),
          by('produktkategorie'),
          by('bestellung'),
          shop(period, 'position'),
        ];
        const [bands, clubs] = [
          rowsOf(`reference/p${Math.min(period, 2)}/href_termintreue`),
          shop(period, 'vereinspartner'),
        ];
        const delivered = new Map(shop(period, 'lieferung').map((row) => [row[1], Date.parse(iso(row[4]))]));
        for (const [id, , product, , quantity, price] of positions) {
          const [, customer, , , wanted, discount] = orders.get(id)!;
          const last = Math.max(...positions.flatMap((row) => (row[0] === id ? (delivered.get(row[1]) ?? NaN) : [])));
          const days = (last - Date.parse(iso(wanted))) / 86_400_000;
          const band = bands.find(([from, to]) =>
            Number.isNaN(days) ? from === 'yyy' : days >= Number(from) && days < Number(to),
          )!;
          const key = String([
            period,
            categories.get(products.get(product)![1])![2],
            clubs.find((row) => row[1] === customer)?.[0],
            band[2],
          ]);
          expected.set(key, (expected.get(key) ?? 0) + Number(quantity) * cents(price) * (10_000 - cents(discount)));
        }
      }
      const mart = `select period, category, club_id, punctuality, cast(sum(revenue) * 1000000 as bigint)
        from mart_revenue where punctuality not like 'Abverkauf%' group by 1, 2, 3, 4`;
      assert.deepEqual(await lines(mart), sorted([...expected]));
    });

    it('changes nothing for the same delivery, and refuses an older one', async () => {
      const tables = (await project.tables()).map(({ name }) => name.replace(/.*\./, ''));
      const all = () =>
        lines(
          tables
            .map(
              (name) =>
                `select '${name}', md5(string_agg(cast(t as text), '' order by cast(t as text))) from ${name} t`,
            )
            .join(' union all '),
        );
      const before = await all();
      await project.run('Load_Vault', loading(3));
      assert.match(await project.failure('Load_Vault', loading(2)), /Raw has a later one, of 2022-03-28/);
      assert.deepEqual(await all(), before);
    });
  });
}
