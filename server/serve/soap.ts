import { xmlText } from '../../engine/algebra/xml-text';
import type { Answer, Refusal } from './http';

/** One version of SOAP, which a request's media type names. */
export interface Soap {
  reply(document: string): Answer;
  fault(refusal: Refusal): Answer;
}

function version(
  type: string,
  namespace: string,
  fault: (isSenders: boolean, message: string) => string,
  sendersStatus: number,
): [string, Soap] {
  const answer = (status: number, content: string): Answer => ({
    status,
    type: `${type}; charset=utf-8`,
    body: `<?xml version="1.0" encoding="utf-8"?>\n<soap:Envelope xmlns:soap="${namespace}"><soap:Body>${content}</soap:Body></soap:Envelope>\n`,
  });
  const soap: Soap = {
    reply: (document) => answer(200, document.slice(document.indexOf('?>') + 2)),
    fault: ({ status, message, headers }) => ({
      ...answer(
        status === 400 ? sendersStatus : status,
        `<soap:Fault>${fault(status < 500, xmlText(message.replace(/\p{Cc}/gu, ' ')))}</soap:Fault>`,
      ),
      headers,
    }),
  };
  return [type, soap];
}

export const SOAP_VERSIONS: ReadonlyMap<string, Soap> = new Map([
  // SOAP 1.1 sends every fault with the status 500.
  version(
    'text/xml',
    'http://schemas.xmlsoap.org/soap/envelope/',
    (isSenders, message) =>
      `<faultcode>soap:${isSenders ? 'Client' : 'Server'}</faultcode><faultstring>${message}</faultstring>`,
    500,
  ),
  version(
    'application/soap+xml',
    'http://www.w3.org/2003/05/soap-envelope',
    (isSenders, message) =>
      `<soap:Code><soap:Value>soap:${isSenders ? 'Sender' : 'Receiver'}</soap:Value></soap:Code><soap:Reason><soap:Text xml:lang="en">${message}</soap:Text></soap:Reason>`,
    400,
  ),
]);
