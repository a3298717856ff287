import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import { itemTypeOf, membersOf } from '../../algebra/nested';
import type { Format } from '../../algebra/storage';
import { hasDate, type Type } from '../../algebra/types';
import { builtWriter } from '../files/built-rows';
import type { FileConnector } from '../files/connector';
import { parsedBy, type Parser } from '../files/parsed-rows';
import { itemsIn, textUnlessNull, type ParsedRow, type Texts } from '../files/texts';
import { parseXml } from '../xml';
import { parseFlat } from './read-flat';
import { controlField, lacksSegments, xmlNameOf } from './segments';
import { idocBuilder } from './write';

const parseIdocs: Parser = (file, format, sink) => {
  const own = { ...sink, add: (row: ParsedRow) => sink.add(finished(row, format)) };
  const xml = { ...format, path: ['IDOC'], columns: format.columns.map(inXml) };
  return format.syntax === 'xml' ? parseXml(file, xml, own) : parseFlat(file, format, own);
};

export const connector: FileConnector = {
  ...parsedBy(parseIdocs),
  write: (format, file, bench) => builtWriter(format, idocBuilder(format, file), file, bench),
};

function inXml(column: DeclaredColumn): DeclaredColumn {
  const renamed = (type: Type): Type =>
    type.kind === 'list'
      ? { ...type, of: renamed(type.of) }
      : type.kind === 'record'
        ? { ...type, members: type.members.map(inXml) }
        : type;
  return { ...column, header: xmlNameOf(nameInFile(column)), type: renamed(column.type) };
}

function finished(row: ParsedRow, format: Format): ParsedRow {
  const values = format.columns.map(({ type }, at) => meant(row.values[at], type, format));
  const [wanted, found] = [format.control.get('IDOCTYP'), itemsIn(values[0])[controlField('IDOCTYP')]];
  const problem =
    typeof found === 'string' && found.toUpperCase() !== wanted?.toUpperCase()
      ? `the IDoc is of the type ${found}, and not ${wanted}`
      : (row.problem ?? (lacksSegments(values) ? 'the IDoc has none of the declared segments' : undefined));
  return { ...row, values, problem };
}

/** SAP has no NULL, but blanks, and zeros for a date. */
function meant(texts: Texts | undefined, type: Type, format: Format): Texts {
  if (typeof texts === 'string') {
    const text = texts.replace(/ +$/, '');
    return text === '' || (hasDate(type) && /^0+$/.test(text)) ? null : textUnlessNull(text, type, format);
  }
  if (type.kind === 'list') return itemsIn(texts).map((item) => meant(item, itemTypeOf(type), format));
  return texts ? membersOf(type).map((member, at) => meant(texts[at], member.type, format)) : null;
}
