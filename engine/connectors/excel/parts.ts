import { xmlText } from '../../algebra/xml-text';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
export const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
export const MAIN_NAMESPACE = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
export const SHEET_PART = 'xl/worksheets/sheet1.xml';

/** A cell's style is one of these, or else the number after them of one of the number formats. */
export const HEADER_STYLE = 1;
export const FIRST_FORMAT_STYLE = 2;
/** Lower numbers are those of built-in formats. */
const FIRST_FORMAT_ID = 164;

/** All that a workbook of one sheet has beside that sheet, by the names of the parts. */
export function partsAround(sheet: string, numberFormats: readonly string[]): Record<string, string> {
  const relationships = (...targets: [type: string, target: string][]): string => {
    const each = targets.map(
      ([type, target], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
    );
    return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join('')}</Relationships>`;
  };
  const contents = Object.entries({
    'xl/workbook.xml': 'sheet.main',
    [SHEET_PART]: 'worksheet',
    'xl/styles.xml': 'styles',
  });
  const parts = {
    '[Content_Types].xml': [
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      '<Default Extension="xml" ContentType="application/xml"/>',
      ...contents.map(([part, type]) => `<Override PartName="/${part}" ContentType="${CONTENT}.${type}+xml"/>`),
      '</Types>',
    ].join(''),
    '_rels/.rels': relationships(['officeDocument', 'xl/workbook.xml']),
    'xl/workbook.xml': `<workbook ${MAIN_NAMESPACE} xmlns:r="${RELATIONS}"><sheets><sheet name="${xmlText(sheet)}" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships(['worksheet', 'worksheets/sheet1.xml'], ['styles', 'styles.xml']),
    'xl/styles.xml': styles(numberFormats),
  };
  return Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, DECLARATION + text]));
}

function styles(numberFormats: readonly string[]): string {
  const list = (name: string, items: readonly string[]): string =>
    items.length > 0 ? `<${name} count="${items.length}">${items.join('')}</${name}>` : '';
  const style = (format: number, font: number): string =>
    `<xf numFmtId="${format}" fontId="${font}" fillId="0" borderId="0" applyNumberFormat="1" applyFont="1"/>`;
  return [
    `<styleSheet ${MAIN_NAMESPACE}>`,
    list(
      'numFmts',
      numberFormats.map((code, at) => `<numFmt numFmtId="${FIRST_FORMAT_ID + at}" formatCode="${code}"/>`),
    ),
    list(
      'fonts',
      ['', '<b/>'].map((bold) => `<font>${bold}<sz val="11"/><name val="Calibri"/></font>`),
    ),
    list(
      'fills',
      ['none', 'gray125'].map((pattern) => `<fill><patternFill patternType="${pattern}"/></fill>`),
    ),
    list('borders', ['<border><left/><right/><top/><bottom/><diagonal/></border>']),
    list('cellStyleXfs', [style(0, 0)]),
    list('cellXfs', [style(0, 0), style(0, 1), ...numberFormats.map((_, at) => style(FIRST_FORMAT_ID + at, 0))]),
    '</styleSheet>',
  ].join('');
}
