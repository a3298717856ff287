import type { IncomingMessage } from 'node:http';
import type { Service } from '../../engine/project/services';
import { nameKey, namesOf, suggestion } from '../../engine/syntax/names';
import type { Host } from '../../engine/tools/serve/host';
import { jsonProtocol, soapProtocol, whyNoSoap, type Protocol } from '../../engine/tools/serve/protocols';
import { bodyOf, JSON_TYPE, mediaTypeOf, Refusal, requireMethod, type Answer } from './http';
import { SOAP_VERSIONS } from './soap';
import { wsdlOf } from './wsdl';

interface Offer {
  readonly service: Service;
  readonly json: Protocol;
  /** Or why there is none. */
  readonly soap: Protocol | string;
}

/** `/services/NAME`, where the media type of a request says whether it is JSON or SOAP. */
export class ServiceRoutes {
  private readonly offers: ReadonlyMap<string, Offer>;

  constructor(
    private readonly host: Host,
    private readonly timeoutSeconds: number,
  ) {
    const offerOf = (service: Service): Offer => ({
      service,
      json: jsonProtocol(service),
      soap: whyNoSoap(service) ?? soapProtocol(service),
    });
    this.offers = new Map(host.services.map((service) => [nameKey(service.name), offerOf(service)]));
  }

  async answer(name: string, request: IncomingMessage, address: string): Promise<Answer> {
    const offer = this.offers.get(nameKey(name));
    if (!offer)
      throw new Refusal(404, `There is no service '${name}'.${suggestion(name, namesOf(this.host.services))}`);
    const type = mediaTypeOf(request);
    const reply = async (protocol: Protocol): Promise<string> =>
      this.host.answer(protocol, await bodyOf(request), this.timeoutSeconds, () => request.socket.writable);
    if (request.method === 'POST' && type === 'application/json')
      return { status: 200, type: JSON_TYPE, body: await reply(offer.json) };
    const [soap, wantsWsdl] = [SOAP_VERSIONS.get(type), request.method === 'GET' && /\?wsdl$/i.test(request.url ?? '')];
    if (!wantsWsdl) requireMethod(request, 'POST');
    if (!wantsWsdl && !soap)
      throw new Refusal(415, 'Send the header `Content-Type: application/json`, or for SOAP `text/xml`.');
    if (typeof offer.soap === 'string') throw new Refusal(415, offer.soap);
    if (soap && !wantsWsdl) return soap.reply(await reply(offer.soap));
    return {
      status: 200,
      type: 'text/xml; charset=utf-8',
      body: wsdlOf(offer.service, `${address}/services/${encodeURIComponent(offer.service.name)}`),
    };
  }
}
