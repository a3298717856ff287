import ExcelJS from 'exceljs';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { exportGlossary, importGlossary } from '../../../engine/tools/quality/glossary-sheet';
import { tableFile } from '../../support/flows';
import { refused, Sandbox } from '../../support/sandbox';

const TEXT = `# Agreed in May.
terms:
  Кунде 顧客: # the buyer
    definition: |
      =1+1 "quoted", <b>bold</b>
        and _x000D_ a second line
    synonyms: ['007', 'a, b; c', '1.10']
    owners:
      - Sales # first
      - Gone
      - Legal # last
    approval: in_review
    columns: { DWH.t: [id, 'a.b:c'] }
  Plain: { category: '2024-01-01' }
  Old: {}
`;

describe('a glossary in Excel', () => {
  let sandbox: Sandbox;
  const path = () => join(sandbox.folder, 'terms [1].xlsx');
  const imported = (name = 'G') => importGlossary(sandbox.launch(), name, 'terms [1].xlsx');
  async function edit(change: (sheet: ExcelJS.Worksheet) => void) {
    const book = await new ExcelJS.Workbook().xlsx.readFile(path());
    change(book.worksheets[0]);
    await book.xlsx.writeFile(path());
  }
  beforeEach(async () => {
    sandbox = new Sandbox({ ...tableFile('t', 'id int; a.b:c int'), 'G.glossary.yaml': Buffer.from(TEXT) });
    const { project } = sandbox.launch();
    await exportGlossary(project, project.object('glossary', 'G'), path());
  });

  it('comes back unchanged, and makes an equal new glossary', async () => {
    assert.deepEqual(await imported(), { texts: [], notes: [] });
    const [[file, text]] = (await imported('Copy')).texts;
    sandbox.write({ [file]: Buffer.from(text) });
    assert.deepEqual((await imported('Copy')).texts, []);
    const { project } = sandbox.launch();
    const [copy] = project.compile(project.object('glossary', 'Copy')).terms!;
    assert.deepEqual([copy.synonyms, copy.columns.length], [['007', 'a, b; c', '1.10'], 2]);
  });

  it('takes what was changed there, and keeps comments and layout', async () => {
    await edit((sheet) => {
      sheet.getCell('B2').value = 'Who buys.';
      sheet.getCell('E2').value = 'Sales\nLegal\nAudit';
      sheet.getCell('F2').value = 'Approved';
      sheet.getCell('C3').value = null;
      sheet.getCell('D3').value = 42;
      sheet.getCell('A4').value = 'New';
    });
    const { texts, notes } = await imported();
    const expected = TEXT.replace('in_review', 'approved')
      .replace(/=1\+1.*\n.*/, 'Who buys.')
      .replace(" { category: '2024-01-01' }", '\n    synonyms: [42]')
      .replace(/ +- Gone\n(.*\n)/, '$1      - Audit\n')
      .replace('Old: {}', 'New:\n    approval: draft');
    assert.deepEqual(
      [texts, notes],
      [[['G.glossary.yaml', expected]], ['The workbook lacks 1 term, now removed: Old.']],
    );
  });

  for (const [cell, value, message] of [
    ['A3', 'old', /'Old' stands twice/],
    ['F3', 'maybe', /Plain has the approval 'maybe'/],
    ['G3', 'DWH.t: idd', /Nothing was imported[^]*no column 'idd'/],
    ['G3', 'DWH.t.id', /such as 'DWH.customer: id'/],
    ['A1', 'Word', /Term/],
  ] as const)
    it(`is refused with ${value} in ${cell}`, async () => {
      await edit((sheet) => (sheet.getCell(cell).value = value));
      await refused(imported(), message);
    });
});
