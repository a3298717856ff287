import { Failure } from '../../algebra/failure';
import type { Format } from '../../algebra/storage';
import { rowJson, type ParsedRow } from '../../connectors/files/texts';
import type { Effect } from './effect';

const TEXT = { name: 'The text' };

/** Each gives the JSON of the row's texts, which SQL converts. */
export const NESTED_EFFECTS: Readonly<Record<string, Effect>> = {
  extract_from_json: extraction(async (text, format) => {
    const { BadJson, parseJson } = await import('../../connectors/json/parse');
    const { JsonRows } = await import('../../connectors/json/values');
    try {
      return new JsonRows(format).rowOf(parseJson(text), 1);
    } catch (error) {
      throw error instanceof BadJson ? new Failure('file_format', `${error.message}.`) : error;
    }
  }),
  extract_from_xml: extraction(async (text, format) => {
    const { XmlRows } = await import('../../connectors/xml/rows');
    const rows: ParsedRow[] = [];
    new XmlRows(TEXT, format, { add: (row) => rows.push(row), wantsText: false }, { isRow: () => true })
      .write(text)
      .end();
    return rows[0];
  }),
};

function extraction(read: (text: string, format: Format) => Promise<ParsedRow | undefined>): Effect {
  return {
    async perform([text = null, name], _, { launch: { project } }) {
      const object = project.sources.find('format', name ?? '');
      const format = object && project.sources.definition('format', object).value;
      if (text === null || !format) return null;
      // It is a value that fails here, which `on_error: reject` has to see.
      const row = await read(text, format).catch((error: unknown) => {
        throw error instanceof Failure
          ? new Failure('execution', error.message.replace(/^The text:(\d+)/, 'Line $1 of the text'))
          : error;
      });
      if (row?.problem) throw new Failure('execution', `The text does not fit ${name}: ${row.problem}.`);
      return rowJson(row?.values ?? [], format.columns);
    },
  };
}
