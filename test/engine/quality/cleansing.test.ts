import fc from 'fast-check';
import assert from 'node:assert/strict';
import { cleanserFor } from '../../../engine/cleansing';
import { PARTS, type FieldKind, type Recipe } from '../../../engine/cleansing/fields';
import { flowOver } from '../../support/flows';
import { table } from '../../support/sandbox';

/** Each case is a text, and its columns with `|` between them. */
function parses(
  kind: FieldKind,
  cases: Record<string, string>,
  more: Partial<Recipe> = {},
  country: string | null = null,
) {
  const cleanse = cleanserFor({ kind, categories: [], ...more });
  for (const [text, expected] of Object.entries(cases))
    it(`${kind}: ${text}`, () =>
      assert.equal(
        cleanse(text, country)
          .map((part) => part ?? '')
          .join('|'),
        expected,
      ));
}

describe('the parsers', () => {
  parses('person', {
    'Ada Okafor': '|Ada||Okafor||Ada Okafor||unchanged',
    'prof dr  ADA MARY OKAFOR phd': 'Prof. Dr.|Ada|Mary|Okafor|PhD|Prof. Dr. Ada Mary Okafor PhD||changed',
    'Okafor, Ada M.': '|Ada|M.|Okafor||Ada M. Okafor||changed',
    'King, Martin Luther, Jr.': '|Martin|Luther|King|Jr.|Martin Luther King Jr.||changed',
    'King Jr, Martin': '|Martin||King|Jr.|Martin King Jr.||changed',
    'Ada Okafor, PhD': '|Ada||Okafor|PhD|Ada Okafor PhD||changed',
    'JAN VAN DER MEER': '|Jan||van der Meer||Jan van der Meer||changed',
    'Meer, Jan van der': '|Jan||van der Meer||Jan van der Meer||changed',
    'van der Meer': '|||van der Meer||van der Meer||unchanged',
    'Van Tran': '|Van||Tran||Van Tran||unchanged',
    'Mary Van Dyke': '|Mary||Van Dyke||Mary Van Dyke||unchanged',
    "sean o'neill-mcdonald": "|Sean||O'Neill-McDonald||Sean O'Neill-McDonald||changed",
    'Mrs Li': 'Mrs.|||Li||Mrs. Li||changed',
    'Ada (Addy) Okafor 42': '|Ada||Okafor||Ada Okafor|(Addy) 42|partial',
    'иван петров': '|Иван||Петров||Иван Петров||changed',
    '山田 太郎': '|太郎||山田||山田 太郎||unchanged',
    'M.S. Rao': '|M.S.||Rao||M.S. Rao||unchanged',
    'Rao, J.R.': '|J.R.||Rao||J.R. Rao||changed',
    'Ada Okafor, M.D.': '|Ada||Okafor|MD|Ada Okafor MD||changed',
    'Ada Okafor, CEO': '|Ada||Okafor||Ada Okafor|CEO|partial',
    'Ada Okafor, Sales Director': '|Ada||Okafor||Ada Okafor|Sales Director|partial',
    'Ruiz Soto, Eva M.': '|Eva|M.|Ruiz Soto||Eva M. Ruiz Soto||changed',
    'Ada Okafor, Bob Lee': '||||||Ada Okafor, Bob Lee|ambiguous',
    'Jan en Els de Wit': '||||||Jan en Els de Wit|ambiguous',
    'IŞIK YILMAZ': '|IŞIK||YILMAZ||IŞIK YILMAZ||unchanged',
    'ნინო ბერიძე': '|ნინო||ბერიძე||ნინო ბერიძე||unchanged',
    'ヤマダ タロウ': '|タロウ||ヤマダ||ヤマダ タロウ||unchanged',
    Li: '||||||Li|ambiguous',
    'Ann and Bob Lee': '||||||Ann and Bob Lee|ambiguous',
    '4711': '||||||4711|invalid',
    ' ': '|||||||empty',
  });
  parses(
    'person',
    { 'Lt Ann Lee': 'Lieutenant|Ann||Lee||Lieutenant Ann Lee||changed' },
    { categories: [{ name: 'person_prefix', forms: [['Lieutenant', 'Lt']] }] },
  );
  parses('firm', {
    'Acme, incorporated': 'Acme|Inc.|Acme Inc.||changed',
    'Bauer gmbh & co kg': 'Bauer|GmbH & Co. KG|Bauer GmbH & Co. KG||changed',
    IBM: 'IBM||IBM||unchanged',
    'Lake Spa': 'Lake Spa||Lake Spa||unchanged',
    Limited: 'Limited||Limited||unchanged',
    '--': '|||--|invalid',
  });
  parses('email', {
    'Ada.O@Example.COM': 'Ada.O|example.com|Ada.O@example.com||changed',
    'Ada <ada@example.com>': 'ada|example.com|ada@example.com|Ada|partial',
    'a@example.com; b@example.com': 'a|example.com|a@example.com|b@example.com|partial',
    'иван@пример.рф': 'иван|пример.рф|иван@пример.рф||unchanged',
    'a..b@example.com': '|||a..b@example.com|invalid',
    'a@example': '|||a@example|invalid',
  });
  parses(
    'phone',
    {
      '030 23125001': 'DE|3023125001||fixed_line|+493023125001||changed',
      '+1 202 555 0143 ext. 9': 'US|2025550143|9|fixed_line_or_mobile|+12025550143||changed',
      'office 030 23125001': 'DE|3023125001||fixed_line|+493023125001|office|partial',
      '12': '|||||12|invalid',
      '3023125001.0': '|||||3023125001.0|ambiguous',
    },
    {},
    'de',
  );
  parses('phone', {
    '030 23125001': '|||||030 23125001|ambiguous',
    '+493023125001': 'DE|3023125001||fixed_line|+493023125001||unchanged',
  });
  parses('date', {
    '2020-02-29': '2020-02-29||unchanged',
    '20200229': '2020-02-29||changed',
    '20102012': '2012-10-20||changed',
    '01022012': '|01022012|ambiguous',
    '01021012': '|01021012|invalid',
    '13.4.2020': '2020-04-13||changed',
    '4/4/2020': '2020-04-04||changed',
    'March 3rd, 2020': '2020-03-03||changed',
    '3. Mrz 2020': '2020-03-03||changed',
    '5 de agosto de 2020': '2020-08-05||changed',
    '2020年3月4日': '2020-03-04||changed',
    'Tue 3 March 2020 10:30': '2020-03-03|Tue 10:30|partial',
    '2020-03-03T10:30:00': '2020-03-03|T10:30:00|partial',
    '03/04/2020': '|03/04/2020|ambiguous',
    '13/04/20': '|13/04/20|ambiguous',
    '2021-02-29': '|2021-02-29|invalid',
    '1.2.3.2020': '|1.2.3.2020|invalid',
    'Nov 14': '|Nov 14|invalid',
  });
  parses(
    'date',
    { '03/04/26': '1926-03-04||changed', '03/04/25': '2025-03-04||changed', '13/04/2020': '|13/04/2020|invalid' },
    { order: 'mdy', latestYear: 2025 },
  );
  parses('street', {
    '12 ELM ST. APT 4B': '12|Elm|Street||Apt 4B|12 Elm Street, Apt 4B||changed',
    '1600 Pennsylvania Ave NW': '1600|Pennsylvania|Avenue|NW||1600 Pennsylvania Avenue NW||changed',
    '4192 East 39th Street': '4192|East 39th|Street|||4192 East 39th Street||unchanged',
    'Flat 3, 12a High Rd': '12a|High|Road||Flat 3|12a High Road, Flat 3||changed',
    '7 Elm St, Apt #4': '7|Elm|Street||Apt 4|7 Elm Street, Apt 4||changed',
    '7 Elm St, behind the shop': '7|Elm|Street|||7 Elm Street|behind the shop|partial',
    '12 NW 5TH ST': '12|5th|Street|NW||12 NW 5th Street||changed',
    '12 Main Str': '12|Main|Street|||12 Main Street||changed',
    '3 Avenue N': '3|Avenue N||||3 Avenue N||unchanged',
    '1 Bay Dr Miami FL 33139': '1|Bay Dr Miami FL 33139||||1 Bay Dr Miami FL 33139||partial',
    'Via Roma 12/A': '12/A|Roma|Via|||Via Roma 12/A||unchanged',
    '9 Santa Fe': '9|Santa Fe||||9 Santa Fe||unchanged',
    '8, rue Lafayette': '8|Lafayette|rue|||8 rue Lafayette||changed',
    'Hauptstr.12-14': '12-14|Haupt|Straße|||Hauptstraße 12-14||changed',
    'Neue-Anlage-Strasse 56 c': '56c|Neue-Anlage|Straße|||Neue-Anlage-Straße 56c||changed',
    'Straße des 17. Juni 135': '135|Straße des 17. Juni||||Straße des 17. Juni 135||unchanged',
    'p.o. box 77': '77||PO Box|||PO Box 77||changed',
    'Elm Street': '|Elm|Street|||Elm Street||partial',
    'Eastern Mall': '||||||Eastern Mall|invalid',
  });
  const categories = [
    {
      name: 'size',
      forms: [['Small', 'S'], ['L+'], ['Extra Large', 'XL', 'x large'], ['Large', 'L', '大']],
    },
    { name: 'volume', forms: [['<n> ml', '<n> millilitres']] },
  ];
  parses(
    'custom',
    {
      'X-Large, 2,5ML': 'Extra Large|2,5 ml|Extra Large, 2,5 ml||changed',
      'Shampoo s (500 millilitres)': 'Small|500 ml|Shampoo Small (500 ml)|Shampoo|partial',
      'S or L': 'Small||Small or L|or L|partial',
      茶大: 'Large||茶Large|茶|partial',
      '-5 ml': '|-5 ml|-5 ml||unchanged',
      '.5ml': '|.5 ml|.5 ml||changed',
      '1/2 ml': '|1/2 ml|1/2 ml||unchanged',
      '1 000,5 ml': '|1 000,5 ml|1 000,5 ml||unchanged',
      "Men's 5 ml": "|5 ml|Men's 5 ml|Men's|partial",
      'L+': 'L+||L+||unchanged',
      'L-': '|||L-|invalid',
      Soap: '|||Soap|invalid',
    },
    { categories },
  );

  it('drop no word of any text, and never throw', () => {
    const odd = fc.constantFrom(
      'Qq',
      'Жж',
      '7',
      'Dr',
      'van',
      'st',
      'Apt',
      '#',
      ',',
      '(',
      ')',
      '.',
      '@',
      'a@b.de',
      '12.3.2020',
      'Inc',
      '"',
      'S',
      '-',
      'Jr',
    );
    for (const kind of Object.keys(PARTS) as FieldKind[]) {
      const cleanse = cleanserFor({ kind, categories });
      const count = (text: string, word: string) => text.toLowerCase().split(word).length - 1;
      const property = fc.property(fc.array(odd, { maxLength: 8 }), fc.constantFrom(' ', ', '), (words, between) => {
        const kept = cleanse(words.join(between), 'DE').slice(-3, -1).join(' ');
        for (const word of ['qq', 'жж']) assert.ok(count(kept, word) >= count(words.join(), word), `${kind}: ${kept}`);
      });
      fc.assert(property, { numRuns: 1500 });
    }
  });
});

describe('data_cleanse', () => {
  const steps = `
    Clean:
      type: data_cleanse
      from: In
      fields:
        p: { value: phone, as: phone, country: land }
        d: { value: day, as: date }
        s: { value: "'xl'", as: custom, cleansing: Sizes }
    Out: { type: query, from: Clean, select: [id, p_standard, p_status, d_standard, s_size] }
    Load: { type: target, from: Out, file: out.csv }`;
  const sizes = { 'Sizes.cleansing.yaml': 'categories: { size: { "It\'s Large": [XL] } }' };
  const columns = 'id int; phone varchar; land varchar; day varchar';

  it("takes each row's country, gives a date its type, and keeps the order", async () => {
    const sandbox = flowOver(
      { In: [columns, '2,030 23125001,DE,1 May 2020', '1,030 23125001,,', '3,,US,x'] },
      steps,
      sizes,
    );
    const { types, rows } = await sandbox.preview('Out');
    assert.equal(types[3], 'date');
    assert.deepEqual(
      rows,
      table("2,+493023125001,changed,2020-05-01,It's Large", "1,,ambiguous,,It's Large", "3,,empty,,It's Large"),
    );
    assert.equal((await sandbox.run('Flow', { isDebugged: true })).counts.Load, 3);
  });

  it('gives no rows for none', async () => {
    assert.deepEqual(await flowOver({ In: [columns] }, steps, sizes).rows('Out'), []);
  });
});
