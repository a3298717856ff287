import type { SaxesTag } from 'saxes';
import { failureOf } from '../../algebra/failure';
import { problemsOfFormat } from '../../algebra/format-problems';
import type { Format } from '../../algebra/storage';
import { isXmlName, localName } from '../../algebra/xml-text';
import type { Lines } from '../../connectors/files/text-writer';
import type { ParsedRow } from '../../connectors/files/texts';
import { jsonDocument } from '../../connectors/json';
import { BadJson, parseJson } from '../../connectors/json/parse';
import { isList, JsonRows } from '../../connectors/json/values';
import { xmlDocument } from '../../connectors/xml';
import { XmlRows } from '../../connectors/xml/rows';
import type { Service } from '../../project/services';

/** A request that does not fit its service. It is the sender's to mend. */
export class BadMessage extends Error {}

/** How one service's messages are written. */
export interface Protocol {
  readonly service: Service;
  readonly replyFormat: Format;
  readonly replyLines: Lines;
  rowsIn(body: string): ParsedRow[];
}

/** The name of each row's element in SOAP. */
export const SOAP_ROW = 'row';

export function namespaceOf({ name }: Service): string {
  return `urn:rowline:${encodeURIComponent(name)}`;
}

export function replyFormatOf({ reply, request }: Service): Format {
  return reply.format ?? request.format;
}

export function jsonProtocol(service: Service): Protocol {
  const [rows, replyFormat] = [new JsonRows(service.request.format, true), replyFormatOf(service)];
  return {
    service,
    replyFormat,
    replyLines: jsonDocument(replyFormat),
    rowsIn(body) {
      try {
        const value = parseJson(body);
        return (isList(value) ? value : [value]).map((row) => rows.rowOf(row, 1));
      } catch (error) {
        throw error instanceof BadJson ? new BadMessage(`${error.message} at character ${error.offset + 1}.`) : error;
      }
    },
  };
}

/** A sentence, if a name of the service cannot be one in XML. */
export function whyNoSoap(service: Service): string | undefined {
  const formats = [service.request.format, replyFormatOf(service)];
  const [[problem] = []] = formats.flatMap((format) => problemsOfFormat({ ...format, type: 'xml' }));
  const cause = isXmlName(service.name) ? problem : 'Its name cannot be one in XML.';
  return cause && `${service.name} answers JSON only. ${cause}`;
}

/** What stands in the body is an element of the service's name, with the rows in it. */
export function soapProtocol(service: Service): Protocol {
  const { name, request } = service;
  const namespaces = new Map([['', namespaceOf(service)]]);
  const replyFormat: Format = {
    ...replyFormatOf(service),
    type: 'xml',
    path: [`${name}Response`, SOAP_ROW],
    namespaces,
  };
  const expected = ['Envelope', 'Body', name, SOAP_ROW];
  return {
    service,
    replyFormat,
    replyLines: xmlDocument(replyFormat),
    rowsIn(body) {
      const rows: ParsedRow[] = [];
      let depth = 0;
      const isRow = (open: readonly SaxesTag[]): boolean => {
        const [own, wanted] = [localName(open.at(-1)?.name ?? ''), expected[open.length - 1]];
        if (localName(open[1]?.name ?? '') === 'Header') return false;
        if (own !== wanted) throw new BadMessage(`The element ${own} stands where ${wanted} has to.`);
        depth = Math.max(depth, open.length);
        return open.length === expected.length;
      };
      const onStrayText = (open: readonly SaxesTag[]): void => {
        if (open.length > 0 && localName(open[1]?.name ?? '') !== 'Header')
          throw new BadMessage(`A text stands where ${expected[open.length]} has to.`);
      };
      if (/<!DOCTYPE/.test(body.slice(0, body.search(/<[^?!]/))))
        throw new BadMessage('A SOAP message has no DOCTYPE.');
      try {
        const sink = { add: (row: ParsedRow) => rows.push(row), wantsText: false };
        new XmlRows({ name: 'The message' }, request.format, sink, { isStrict: true, isRow, onStrayText })
          .write(body)
          .end();
      } catch (error) {
        throw failureOf(error)
          ? new BadMessage((error as Error).message.replace(/^The message:(\d+)/, 'Line $1'))
          : error;
      }
      if (depth < expected.length - 1) throw new BadMessage(`The element ${expected[depth]} is missing.`);
      return rows;
    },
  };
}
