import ExcelJS from 'exceljs';
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { parse } from 'yaml';
import { formatText, propose } from '../../../engine/tools/import-file';
import { previewOf } from '../../../engine/tools/import-file/preview';
import type { Answers } from '../../../engine/tools/import-file/types';
import type { Files } from '../../support/folders';
import { refused, Sandbox, table } from '../../support/sandbox';
import { reading } from '../connectors/reading';

/** The format that is made of the first file, as YAML reads it, and the rows of its preview. */
async function imported(files: Files, answers: Answers = {}) {
  const [sandbox, [file]] = [new Sandbox(files), Object.keys(files)];
  const proposal = await propose(file, sandbox.folder, answers);
  const { rows } = await previewOf(sandbox.launch(), file, proposal, assert.fail);
  const choices = proposal.questions.flatMap((question) => question.choices.map(({ label }) => label));
  return {
    format: parse(formatText(proposal)),
    rows,
    choices,
    notes: proposal.notes.map(({ text }) => text).join(' '),
  };
}

describe('Import File', () => {
  it('finds the rows and the nested columns of JSON, with room for every digit', async () => {
    const text =
      '{"@odata.context": "x", "value": [{"id": 123456789012345678901, "zip": "007", "a b": {"on": "2024-01-31"}, ' +
      '"lines": [{"p": 1.5}, {"p": 1.25}]}, {"tags": []}]}';
    const { format, rows } = await imported({ 'in.json.gz': gzipSync(text) });
    assert.deepEqual(format, {
      type: 'json',
      path: 'value',
      columns: {
        id: 'decimal(38,0)',
        zip: 'varchar',
        a_b: { header: 'a b', columns: { on: 'date' } },
        lines: { list: true, columns: { p: 'decimal(18,2)' } },
        tags: { type: 'varchar', list: true },
      },
    });
    assert.deepEqual(rows[0], ['123456789012345678901', '007', '{"on":"2024-01-31"}', '[{"p":1.50},{"p":1.25}]', null]);
    assert.equal((await imported({ 'in.json': '{"a": 1}\n{"a": 2}\n' })).format.type, 'jsonl');
  });

  it('asks what a row is, where a document has a list beside other values', async () => {
    assert.deepEqual((await imported({ 'in.json': '{"id": 1, "lines": [{"p": 1}]}' })).choices, [
      'the whole document',
      'each of lines',
    ]);
    const xml = { 'in.xml': '<order><id>1</id><line><p>1</p></line><line><p>2</p></line></order>' };
    assert.deepEqual((await imported(xml)).choices, ['each order', 'each line']);
    assert.deepEqual((await imported(xml, { path: 'order/line' })).rows, table('1', '2'));
  });

  it('reads a JSON Schema, and fetches nothing', async () => {
    const line = {
      type: 'object',
      required: ['price'],
      properties: { price: { type: 'number', multipleOf: 0.01 }, part: { $ref: '#/$defs/line' } },
    };
    const properties = {
      on: { type: ['string', 'null'], format: 'date' },
      far: { $ref: 'other.json' },
      lines: { type: 'array', items: { $ref: '#/$defs/line' } },
    };
    const items = { allOf: [{ properties: { id: { type: 'integer' } } }, { properties, required: ['id', 'on'] }] };
    const { format, notes } = await imported({
      'a.schema.json': JSON.stringify({ type: 'array', items, $defs: { line } }),
    });
    assert.deepEqual(format.columns, {
      id: { type: 'bigint', nullable: false },
      on: 'date',
      far: 'varchar',
      lines: { list: true, columns: { price: { type: 'decimal(38,2)', nullable: false }, part: 'varchar' } },
    });
    assert.match(notes, /other.json is not in this file.*part holds itself/);
  });

  const XML =
    '<orders xmlns="urn:o" xmlns:x="urn:x"><order id="7"><x:note>a</x:note>' +
    '<lines><line unit="kg">1.50</line><line>2</line></lines></order><order id="8"/></orders>';
  const LINES = '[{"unit":"kg","text":1.50},{"unit":null,"text":2.00}]';
  it('finds attributes, namespaces and lists in XML', async () => {
    const { format, rows } = await imported({ 'in.xml': XML });
    assert.deepEqual([format.path, format.namespaces], ['ns1:orders/ns1:order', { ns1: 'urn:o', ns2: 'urn:x' }]);
    assert.deepEqual(rows, [
      ['7', 'a', LINES],
      ['8', null, null],
    ]);
    assert.equal((await imported({ 'in.xml': XML.replaceAll('x:note', 'note') })).format.namespace, 'urn:o');
  });

  it('reads an XSD with the files that it includes', async () => {
    const schema = (inner: string, uri = 'urn:o') =>
      `<s:schema xmlns:s="http://www.w3.org/2001/XMLSchema" xmlns="urn:o" xmlns:x="urn:x"
        targetNamespace="${uri}" elementFormDefault="qualified">${inner}</s:schema>`;
    const { format, notes } = await imported({
      'main.xsd':
        schema(`<s:include schemaLocation="parts/types.xsd"/><s:import namespace="urn:x" schemaLocation="x.xsd"/>
        <s:element name="orders"><s:complexType><s:sequence>
          <s:element name="order" type="Order" maxOccurs="unbounded"/>
        </s:sequence></s:complexType></s:element>
        <s:complexType name="Order"><s:complexContent><s:extension base="Keyed"><s:choice maxOccurs="1">
          <s:element ref="x:note"/><s:element name="inner" type="Order"/>
          <s:element name="lines"><s:complexType><s:sequence maxOccurs="9"><s:element name="line" type="Line"/></s:sequence></s:complexType></s:element>
        </s:choice></s:extension></s:complexContent></s:complexType>`),
      'parts/types.xsd':
        schema(`<s:complexType name="Keyed"><s:attribute name="id" type="s:int" use="required"/></s:complexType>
        <s:simpleType name="Money"><s:restriction base="s:decimal"><s:totalDigits value="7"/><s:fractionDigits value="2"/></s:restriction></s:simpleType>
        <s:complexType name="Line"><s:simpleContent>
          <s:extension base="Money"><s:attribute name="unit" type="s:string"/></s:extension>
        </s:simpleContent></s:complexType>`),
      'x.xsd': schema(
        '<s:element name="note"><s:simpleType><s:restriction base="s:string"><s:maxLength value="5"/></s:restriction></s:simpleType></s:element>',
        'urn:x',
      ),
    });
    assert.deepEqual(
      [format.columns.id, format.columns.note.type, format.columns.lines.columns.text.type],
      [{ type: 'int', nullable: false, xml: 'attribute' }, 'varchar(5)', 'decimal(9,2)'],
    );
    assert.equal(notes, 'inner holds itself. Only its first level is imported.');
    assert.deepEqual(await reading(format, { 'in.xml': XML }).rows('In'), [
      ['7', 'a', LINES],
      ['8', null, null],
    ]);
  });

  it('has a column for each element that may stand for another, and says what it leaves out', async () => {
    const { format, notes } = await imported({
      'a.xsd': `<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:o="urn:o" targetNamespace="urn:o">
        <element name="order"><complexType><sequence><element ref="o:pay"/></sequence><attribute name="kind" default="a"/></complexType></element>
        <element name="pay" type="o:Pay" abstract="true"/><element name="cash" substitutionGroup="o:pay"/>
        <element name="card" type="o:Card" substitutionGroup="o:pay"/>
        <complexType name="Pay"><attribute name="sum" type="int"/></complexType>
        <complexType name="Card"><complexContent><extension base="o:Pay"><attribute name="no" type="int"/></extension></complexContent></complexType>
      </schema>`,
    });
    const content = '<all><order><card sum="5" no="41"/></order><order><cash sum="6"/></order></all>';
    assert.deepEqual(await reading(format, { 'in.xml': content }).rows('In'), [
      [null, '{"sum":5,"no":41}', null],
      ['{"sum":6}', null, null],
    ]);
    assert.match(notes, /Other types extend Pay.*not the default of the schema/);
  });

  it('loses no digit and no key of a JSON sample', async () => {
    const { rows } = await imported({ 'a.json': '[{"e": 9007199254740993, "E": "a"}, {"e": 1e3}]' });
    assert.deepEqual(rows, table('9007199254740993,a', '1e3,'));
  });

  it('reads a DTD, and refuses entities without bounds', async () => {
    const dtd = `<!ENTITY % text "(#PCDATA)"><!-- <!ELEMENT old EMPTY> --><!ELEMENT orders (order*)><!ELEMENT order (name, (note | tag)*, city?)>
      <!ATTLIST order id CDATA #REQUIRED kind (a|b) "a>"><!ELEMENT name %text;><!ELEMENT note %text;><!ELEMENT tag %text;><!ELEMENT city %text;>`;
    const list = { type: 'varchar', list: true };
    assert.deepEqual((await imported({ 'a.dtd': dtd })).format, {
      type: 'xml',
      path: 'orders/order',
      columns: {
        id: { type: 'varchar', nullable: false, xml: 'attribute' },
        kind: { type: 'varchar', xml: 'attribute' },
        name: { type: 'varchar', nullable: false },
        note: list,
        tag: list,
        city: 'varchar',
      },
    });
    await refused(imported({ 'a.dtd': '<!ENTITY % a "%a;%a;%a;"><!ELEMENT r (%a;)>' }), /expand without bounds/);
  });

  it('reads a copybook on cards or free', async () => {
    const entries = [
      '01  SALE.',
      "    05 SALE-KIND   PIC X VALUE 'A. B'.",
      "       88 IS-NEW   VALUE 'N'.",
      '    05 FILLER      PIC X(2).',
      '    05 AMOUNT      PICTURE IS S9(5)V99',
      '                   USAGE IS COMPUTATIONAL-3.',
      '    05 RAW REDEFINES AMOUNT PIC X(4).',
      '    05 N           PIC S9 SIGN IS LEADING SEPARATE CHARACTER.',
      '    05 LINE-ITEM COMP OCCURS 0 TO 3 TIMES DEPENDING ON N.',
      '       10 QTY      PIC S9(4).',
      '       10          PIC 9(2).',
      '    05 FILLER      PIC X.',
    ];
    const cards = [
      '000010*  A comment.',
      ...entries.map((entry, at) => `${String(at).padStart(6, '0')} ${entry}`.padEnd(72) + 'SALE0001'),
    ];
    for (const lines of [entries, cards]) {
      assert.deepEqual((await imported({ 'sale.cpy': lines.join('\r\n') })).format, {
        ...{ type: 'cobol', encoding: 'cp037', records: 'fixed', record_length: 22 },
        columns: {
          sale_kind: { picture: 'X' },
          amount: { skip: 2, picture: 'S9(5)V99', usage: 'comp-3' },
          raw: { picture: 'X(4)', redefines: 'amount' },
          n: { picture: 'S9', sign: 'leading separate' },
          line_item: { occurs: 3, depending_on: 'n', width: 4, columns: { qty: { picture: 'S9(4)', usage: 'comp' } } },
        },
      });
    }
    await refused(
      imported({ 'a.cpy': '01 R.\n 05 A PIC X.\n 05 B PIC S9(4) COMP SYNC.' }),
      /a.cpy:3: SYNC is not supported/,
    );
    await refused(imported({ 'a.cpy': '01 R.\n 05 A PIC X\n 05 B PIC X.' }), /a.cpy:2: This entry lacks its period/);
    await refused(imported({ 'a.cpy': '01 R.\n 05 A PIC X\n 05 G.\n 10 B PIC X.' }), /lacks its period/);
    await refused(imported({ 'a.cpy': '01 R.\n 05 A PIC 9 COMP3.' }), /'COMP3' is no clause. Did you mean 'COMP/);
    const qualified = ['01 R.', '05 H.', '10 N PIC 9.', '05 L PIC X OCCURS 2 DEPENDING N OF H IN R INDEXED BY I.'];
    const labelled = qualified.map((entry) => `       ${entry}`.padEnd(72) + 'CUST-1').join('\n');
    assert.equal((await imported({ 'a.cpy': labelled })).format.columns.l.depending_on, 'h.n');
  });

  it("reads an IDoc's parser file, and samples of both syntaxes", async () => {
    const segment = (name: string, most: number) =>
      `BEGIN_SEGMENT E2${name}001\nSEGMENTTYPE E1${name}\nLOOPMAX ${most}\n` +
      `BEGIN_FIELDS\nNAME ${name}_ID\nTEXT Its name\nLENGTH 000004\nEND_FIELDS\nEND_SEGMENT\n`;
    const text =
      'BEGIN_SEGMENT_SECTION\nBEGIN_IDOC SALES01\nBEGIN_GROUP 1\nLOOPMAX 1\n' +
      `${segment('HEAD', 1)}${segment('ITEM', 99)}END_GROUP\nEND_IDOC\nEND_SEGMENT_SECTION\n`;
    const { format } = await imported({ 'sales.txt': text });
    const item = { list: true, definition: 'E2ITEM001', columns: { ITEM_ID: 'varchar(4)' } };
    assert.deepEqual(format, {
      type: 'idoc',
      control: { IDOCTYP: 'SALES01' },
      columns: { E1HEAD: { definition: 'E2HEAD001', columns: { HEAD_ID: 'varchar(4)', E1ITEM: item } } },
    });

    const xml =
      '<SALES01><IDOC BEGIN="1"><EDI_DC40><IDOCTYP>SALES01</IDOCTYP></EDI_DC40><E1HEAD SEGMENT="1"><HEAD_ID>007</HEAD_ID></E1HEAD></IDOC></SALES01>';
    assert.equal((await imported({ 'in.xml': xml })).rows[0][1], '[{"HEAD_ID":"007"}]');
    const flat = `${'EDI_DC40'.padEnd(39)}SALES01\n${'E2HEAD001'.padEnd(49)}00000100000001007\n${'E2ITEM001'.padEnd(49)}00000200000102a\n`;
    assert.equal((await imported({ 'in.txt': flat })).rows[0][1], '[{"SDATA":"007","E1ITEM":[{"SDATA":"a"}]}]');
  });

  it('takes the widths of a fixed file, or guesses them', async () => {
    const { format, rows } = await imported(
      { 'in.txt': 'name    amount\nAnn Lee   1.50\nBo      -20.00\nCyrille   0.00\n' },
      { type: 'fixed' },
    );
    assert.deepEqual(format.columns, {
      name: { type: 'varchar', width: 7 },
      amount: { type: 'decimal(18,2)', width: 7 },
    });
    assert.deepEqual(rows[1], ['Bo', '-20.00']);
    assert.deepEqual(
      (await imported({ 'in.txt': '001Ann0012.50\n002Bo -003.00\n' }, { widths: '3,3,7' })).rows,
      table('001,Ann,12.50', '002,Bo,-3.00'),
    );
  });

  it('finds the table in a sheet', async () => {
    const book = new ExcelJS.Workbook();
    book.addWorksheet('Notes');
    book
      .addWorksheet('Sales')
      .addRows([['Sales of May'], [], [null, 'id', 'day', 'price'], [null, 1, new Date('2024-05-02'), 1.234]]);
    const { format, rows } = await imported({ 'in.xlsx': Buffer.from(await book.xlsx.writeBuffer()) }, { sheet: '2' });
    assert.deepEqual(format, {
      type: 'excel',
      sheet: 'Sales',
      range: 'B1',
      columns: { id: 'int', day: 'date', price: 'decimal(18,3)' },
    });
    assert.deepEqual(rows, table('1,2024-05-02,1.234'));
  });
});
