import fc from 'fast-check';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { refused } from '../../support/sandbox';
import { readFile, reading, writing } from './reading';
import { RUNS } from './values';

const columns = {
  id: { type: 'int', xml: 'attribute' },
  name: 'varchar',
  lines: {
    list: true,
    within: 'lines',
    header: 'line',
    columns: {
      price: {
        columns: { currency: { type: 'varchar', xml: 'attribute' }, amount: { type: 'decimal(30,2)', xml: 'text' } },
      },
    },
  },
  note: { type: 'varchar', list: true },
};
const format = { type: 'xml', path: 'orders/order', columns };
const read = (content: string | Buffer, more: object = {}) => readFile('in.xml', content, { ...format, ...more });
const LINES = '[{"price":{"currency":"EUR","amount":1234567890123456789012345.67}}]';
const FIRST =
  '<order id="1"><name>Zoë &amp; Co</name><lines><line><price currency="EUR">1234567890123456789012345.67</price></line></lines><note>a</note><note></note></order>';
const CLEAN = `<orders>\n${FIRST}\n<order id="2"></order>\n</orders>\n`;

describe('an XML file', () => {
  const savedAs: Record<string, string | Buffer> = {
    nothing: CLEAN,
    'indents, CRLF and comments': CLEAN.replace(/><(?!\/note)/g, '>\r\n  <!-- x -->\r\n  <'),
    'namespaces that the format does not name': CLEAN.replace(/<(\/?)/g, '<$1o:').replace(
      'orders>',
      'orders xmlns:o="urn:o">',
    ),
    'other elements, and capitals': CLEAN.replace('<name>', '<more><name>x</name></more><name>')
      .replaceAll('name>', 'NAME>')
      .replace('<order ', '<head/><order '),
    CDATA: CLEAN.replace('&amp;', '<![CDATA[&]]>'),
    'xsi:nil': CLEAN.replace('"2">', '"2"><name xmlns:i="http://www.w3.org/2001/XMLSchema-instance" i:nil="true"/>'),
    'its encoding in its declaration': Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${CLEAN}`, 'latin1'),
    'UTF-16': Buffer.from(`\uFEFF${CLEAN}`, 'utf16le'),
    'an entity of its own': `<!DOCTYPE orders [<!ENTITY z "Zoë">]>${CLEAN.replace('Zoë', '&z;')}`,
  };
  for (const [how, content] of Object.entries(savedAs))
    it(`with ${how} reads as a clean one`, async () =>
      assert.deepEqual(await read(content), [
        ['1', 'Zoë & Co', LINES, '["a",""]'],
        ['2', null, null, '[]'],
      ]));

  it('is told from another document, even without rows', async () => {
    assert.deepEqual(await read('<orders><made>today</made></orders>'), []);
    assert.deepEqual(await read('<orders/>', { path: 'order' }), []);
    for (const content of ['<error>Denied</error>', '<error><text>Denied</text></error>'])
      await refused(read(content, { path: 'order' }), /It has no element order/);
    await refused(read('<orders><ordre/></orders>'), /Did you mean 'ordre'/);
  });

  const laughs = `<!DOCTYPE orders [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]><orders><order><name>&b;</name></order></orders>`;
  for (const [how, content, message] of [
    [
      'is cut off',
      CLEAN.slice(0, -12),
      /in.xml:3: This is no well-formed XML: unclosed tag: order. It seems to be cut off/,
    ],
    ['has a bare &', CLEAN.replace('&amp;', '&x;'), /in.xml:2: .*An & is written &amp;/],
    ['has entities in entities', laughs, /entities that are external or hold others are not expanded/],
    [
      'repeats a single element',
      CLEAN.replace('<note>', '<name>b</name><note>'),
      /in.xml:2: name: it stands there twice. Declare it with `list: true`/,
    ],
    ['has elements in a value', CLEAN.replace('Zoë', '<b>Zoë</b>'), /name: it holds the element b, and no value/],
    ['has an element in a text', CLEAN.replace('.67<', '.<b>6</b>7<'), /price: its text has an element in it/],
    ['has other items in a list', CLEAN.replaceAll('line>', 'item>'), /lines: it holds the element item, and not line/],
    [
      'has a third decimal',
      CLEAN.replace('.67', '.678'),
      /in.xml:2: lines\[1\].price.amount: '.*678' is no decimal\(30,2\)/,
    ],
    [
      'has its rows elsewhere',
      CLEAN.replace(/order\b/g, 'sale'),
      /It has no element orders\/order.*seem to be in orders\/sale/,
    ],
    ['has another root', '<sales/>', /It has no element orders\/order/],
    ['is nested without end', '<a>'.repeat(1e5), /nested 100 levels deep/],
  ] as const)
    it(`is refused if it ${how}`, () => refused(read(content), message));

  it('reads rows that are written alike as the parser reads each alone', async () => {
    const text = fc.string({
      unit: fc.constantFrom('a', ' ', '\n', '\r\n', '>', '"', "'", '&amp;', '😀', '<![CDATA[<]]>', '<!-- </order> -->'),
      maxLength: 2,
    });
    const usual = <T>(value: T, other: fc.Arbitrary<T>) =>
      fc.oneof({ weight: 5, arbitrary: fc.constant(value) }, other);
    const row = fc
      .tuple(
        fc.constantFrom('1', '22', '', 'x'),
        usual('Ann', text),
        fc.array(usual('n', text), { maxLength: 2 }),
        usual('', fc.constantFrom(' i:nil="true"', ' a="/"', ' b=">"')),
      )
      .map(
        ([id, name, notes, more]) =>
          `<order id="${id}">\n <name${more}>${name}</name><lines/>${notes.map((note) => `<note>${note}</note>`).join('')}</order>`,
      );
    const agree = fc.asyncProperty(fc.array(row, { minLength: 20, maxLength: 60, size: 'max' }), async (rows) => {
      // A comment before each row keeps the shortcut from being taken.
      const [alike, alone] = ['\n', '<!---->\n'].map((between) =>
        reading(format, { 'in.xml': `<orders>${rows.join(between)}</orders>` }, { on_error: 'reject' }),
      );
      for (const link of ['In', 'In.rejects']) assert.deepEqual(await alike.rows(link), await alone.rows(link));
    });
    await fc.assert(agree, { numRuns: 8 * RUNS });
  }).timeout(60_000 * RUNS);

  it('may have no rows', async () => assert.deepEqual(await read('<orders><made>today</made></orders>'), []));

  it('fetches no DTD and no entity', async () => {
    let asked = 0;
    const server = createServer((_, response) => response.end(String(asked++)));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const doctype = `<!DOCTYPE orders SYSTEM "${address}" [<!ENTITY x SYSTEM "${address}">]>`;
    try {
      assert.equal((await read(doctype + CLEAN)).length, 2);
      await refused(read(doctype + CLEAN.replace('Zoë', '&x;')), /entities that are external/);
      assert.equal(asked, 0);
    } finally {
      server.close();
    }
  });

  it('tells namespaces apart, whatever their prefixes are', async () => {
    const own = {
      namespaces: { a: 'urn:a', b: 'urn:b' },
      path: 'a:row',
      columns: { x: { type: 'int', header: 'a:id' }, y: { type: 'int', header: 'b:id' } },
    };
    assert.deepEqual(
      await read('<r xmlns:b="urn:a" xmlns="urn:b"><row/><b:row><id>2</id><b:id>1</b:id></b:row></r>', own),
      [['1', '2']],
    );
  });

  it('gives a rejected row as it was written', async () => {
    const rejects = await readFile('in.xml', CLEAN.replace('"2"', '"x"'), format, { on_error: 'reject' }, 'In.rejects');
    assert.deepEqual(rejects, [['in.xml', '3', "id: 'x' is no int", '<order id="x"></order>']]);
  });

  const source = {
    id: 'int',
    name: 'varchar',
    lines: { list: true, columns: { price: { columns: { currency: 'varchar', amount: 'decimal(30,2)' } } } },
    note: columns.note,
  };
  it('is written as its format says', async () => {
    const project = writing(
      'out.xml',
      { ...format, namespace: 'urn:o' },
      `[{"id":1,"name":"Zoë & Co","lines":${LINES},"note":["a",""]},{"id":2}]`,
      source,
    );
    await project.run('Write');
    assert.equal(
      project.read('out.xml'),
      `<?xml version="1.0" encoding="utf-8"?>\n${CLEAN.replace('<orders>', '<orders xmlns="urn:o">')}`,
    );
    assert.match(
      await project.write({ 'rows.json': '[{"name": "\\u0001"}]' }).failure('Write'),
      /name holds a control character/,
    );
  });

  it('whose root is the row has just one', async () => {
    const project = writing('out.xml', { ...format, path: 'order' }, [{ id: 2 }], source);
    await project.run('Write');
    assert.match(project.read('out.xml'), /\?>\n<order id="2"><\/order>\n$/);
    assert.match(
      await project.write({ 'rows.json': '[{}, {}]' }).failure('Write'),
      /is one order element, and there are 2 rows/,
    );
  });
});
