import { nameInFile, type DeclaredColumn } from '../../engine/algebra/column';
import { itemTypeOf, membersOf } from '../../engine/algebra/nested';
import type { Type } from '../../engine/algebra/types';
import { xmlText } from '../../engine/algebra/xml-text';
import type { Service } from '../../engine/project/services';
import { namespaceOf, replyFormatOf, SOAP_ROW } from '../../engine/tools/serve/protocols';
import { hasPattern } from './openapi';

const TYPES: Partial<Record<Type['kind'], string>> = {
  ...{ int: 'int', bigint: 'long', decimal: 'decimal', double: 'double', boolean: 'boolean' },
  ...{ date: 'date', time: 'time', datetime: 'dateTime', blob: 'hexBinary' },
};

/** WSDL 1.1 for a SOAP 1.1 operation in the style document/literal. */
export function wsdlOf(service: Service, address: string): string {
  const { name, description } = service;
  const namespace = xmlText(namespaceOf(service));
  const rows = (element: string, columns: readonly DeclaredColumn[]): string =>
    `<xs:element name="${element}">${sequence(`<xs:element name="${SOAP_ROW}" minOccurs="0" maxOccurs="unbounded">${complexType(columns)}</xs:element>`)}</xs:element>`;
  return `<?xml version="1.0" encoding="utf-8"?>
<definitions name="${name}" targetNamespace="${namespace}" xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:tns="${namespace}"
    xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/" xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <documentation>${xmlText(description ?? '')}</documentation>
  <types>
    <xs:schema targetNamespace="${namespace}" elementFormDefault="qualified" xmlns:xs="http://www.w3.org/2001/XMLSchema">
      ${rows(name, service.request.format.columns)}
      ${rows(`${name}Response`, replyFormatOf(service).columns)}
    </xs:schema>
  </types>
  <message name="${name}Input"><part name="parameters" element="tns:${name}"/></message>
  <message name="${name}Output"><part name="parameters" element="tns:${name}Response"/></message>
  <portType name="${name}PortType">
    <operation name="${name}"><input message="tns:${name}Input"/><output message="tns:${name}Output"/></operation>
  </portType>
  <binding name="${name}Binding" type="tns:${name}PortType">
    <soap:binding style="document" transport="http://schemas.xmlsoap.org/soap/http"/>
    <operation name="${name}">
      <soap:operation soapAction="${namespace}"/>
      <input><soap:body use="literal"/></input><output><soap:body use="literal"/></output>
    </operation>
  </binding>
  <service name="${name}Service">
    <port name="${name}Port" binding="tns:${name}Binding"><soap:address location="${xmlText(address)}"/></port>
  </service>
</definitions>
`;
}

function sequence(elements: string, attributes = '', isMixed = false): string {
  return `<xs:complexType${isMixed ? ' mixed="true"' : ''}><xs:sequence>${elements}</xs:sequence>${attributes}</xs:complexType>`;
}

function complexType(columns: readonly DeclaredColumn[]): string {
  const placed = (place?: string): DeclaredColumn[] => columns.filter(({ layout }) => layout?.xml === place);
  const [[text], elements] = [placed('text'), placed().map(element).join('')];
  const attributes = placed('attribute')
    .map(
      (column) =>
        `<xs:attribute name="${nameInFile(column)}" type="${typeOf(column)}"${column.nullable ? '' : ' use="required"'}/>`,
    )
    .join('');
  if (!text || elements) return sequence(elements, attributes, text !== undefined);
  return `<xs:complexType><xs:simpleContent><xs:extension base="${typeOf(text)}">${attributes}</xs:extension></xs:simpleContent></xs:complexType>`;
}

function element(column: DeclaredColumn): string {
  const [members, within] = [membersOf(column.type), column.layout?.within];
  const optional = column.nullable ? ' minOccurs="0"' : '';
  const start = `<xs:element name="${nameInFile(column)}"${column.type.kind === 'list' ? ' minOccurs="0" maxOccurs="unbounded" nillable="true"' : optional}`;
  const own =
    members.length > 0 ? `${start}>${complexType(members)}</xs:element>` : `${start} type="${typeOf(column)}"/>`;
  return within === undefined ? own : `<xs:element name="${within}"${optional}>${sequence(own)}</xs:element>`;
}

function typeOf(column: DeclaredColumn): string {
  return `xs:${(hasPattern(column) ? undefined : TYPES[itemTypeOf(column.type).kind]) ?? 'string'}`;
}
