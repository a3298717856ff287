import type { Parsed, Parser, Recipe } from './fields';
import { Vocabulary } from './vocabulary';
import { capitalised, joined, needsCasing, wordsOf } from './words';

/** They stand after the name, as in English and German. */
const TYPES =
  'Street|St; Avenue|Ave|Av; Road|Rd; Drive|Dr; Court|Ct|Crt; Lane|Ln; Circle|Cir; Place|Pl; Boulevard|Blvd|Blv; Way; Loop; ' +
  'Terrace|Terr|Ter; Parkway|Pkwy|Pky; Highway|Hwy; Freeway|Fwy; Expressway|Expy; Square|Sq; Plaza|Plz; Trail|Trl; Alley|Aly; ' +
  'Crescent|Cres; Close; Walk; Row; Mews; Path; Straße|Strasse|Str; Weg; Platz; Allee; Gasse; Ring; Damm; Ufer; Chaussee';
/** These stand before it. */
const LEADING_TYPES = new Vocabulary(
  (
    'rue; avenue|av|ave; boulevard|bd|blvd; place|pl; quai; chemin; route|rte; impasse; allée; cours; passage; ' +
    'Via; Viale; Piazza; Corso; Calle; Avenida|Avda; Paseo; Plaza; Rua; улица|ул; проспект|просп; переулок|пер'
  )
    .split('; ')
    .map((form) => form.split('|')),
);
/** And these are written in one word with it. */
const ENDINGS =
  'Straße|Strasse|Str; Weg; Platz; Allee; Gasse; Damm; Ufer; Chaussee; Straat; Laan; Plein; Gracht; Gatan; Vej';
const DIRECTIONS = 'N|North; S|South; E|East; W|West; NE|Northeast; NW|Northwest; SE|Southeast; SW|Southwest';
const UNITS =
  'Apt|Apartment|Appartement; Suite|Ste; Unit; Floor|Fl; Flat; Room|Rm; Building|Bldg; Space|Spc; #|No|Nr; Wohnung|Whg; квартира|кв';

const NUMBER = String.raw`\d+(?:\p{L}| ?(?:bis|ter)| 1/2)?(?: ?[-/] ?\d+\p{L}?|/\p{L})?`;
const NUMBER_FIRST = new RegExp(String.raw`^(?:(?:no\.?|#) ?)?(${NUMBER})(?: ?, ?| )(?=.*\p{L})(.+)$`, 'iu');
const NUMBER_LAST = new RegExp(
  String.raw`^([^,]*?\p{L}[^,]*?)(?:,? |,|(?<=\.))(?:(?:nr?o?|д)\. ?)?(${NUMBER}(?: \p{L})?) ?(?:,(.*))?$`,
  'iu',
);
const POST_BOX = /^(?:p\.? ?o\.? ?box|post office box|postfach) ?#?(\d[\d ]*)$/i;
/** Five digits are a postcode, as after FL for Florida. */
const UNIT_NAME = /^(?!.*\d{5})#?(?:\p{L}|[\p{L}\d-]*\d[\p{L}\d-]*)$/u;

function recased(street: string): string {
  return capitalised(street).replace(/(?<=^| )([NS][ew]|Us)(?= |$)/g, (word) => word.toUpperCase());
}

export function streetParser({ categories }: Recipe): Parser {
  const types = Vocabulary.of('street_type', TYPES, categories);
  const endings = Vocabulary.of('street_ending', ENDINGS, categories);
  const directions = Vocabulary.of('street_direction', DIRECTIONS, categories);
  const units = Vocabulary.of('street_unit', UNITS, categories);

  const withoutUnit = (line: string): { line: string; unit?: string } => {
    const [, kind = '', id = '', after] = /^(\S+) ([^\s,]+), ?(.+)$/.exec(line) ?? [];
    if (after && UNIT_NAME.test(id) && units.standardOf(kind)?.match(/\p{L}/u))
      return { line: after, unit: `${units.standardOf(kind)} ${id}` };
    const words = wordsOf(line.replace(/ ?# ?(?=\S+$)/, ' # ').replace(/,(?=\S)/g, ', '));
    const last = words.pop() ?? '';
    const found = UNIT_NAME.test(last) ? units.atEnd(words, 2) : undefined;
    const before = words.slice(0, words.length - (found?.length ?? 0));
    // Without another number, that one is the house's.
    if (!found || !/\d/.test(before.join(''))) return { line };
    const named = found.standard === '#' ? units.atEnd(before, 2) : undefined;
    const street = before.slice(0, before.length - (named?.length ?? 0)).join(' ');
    return { line: street.replace(/ ?,$/, ''), unit: `${(named ?? found).standard} ${last}` };
  };

  /** `written` is the name with its type. */
  const named = (street: string, isNumberLast: boolean): Parsed['parts'] & { written: string } => {
    const words = wordsOf(street);
    const pointing = directions.atEnd(words, 2);
    const trailing = pointing && types.atEnd(words.slice(0, -pointing.length), 1) ? pointing : undefined;
    const own = words.slice(0, words.length - (trailing?.length ?? 0));
    const [after, before] = [types.atEnd(own, 1), LEADING_TYPES.atStart(own, 1)];
    if (after) {
      // One that is spelt out may be part of the name, as in West End Avenue.
      const isShort = !trailing && /^(\p{L}\.?){1,2}$/u.test(own[0] ?? '');
      const leading = isShort ? directions.atStart(own, after.length + 1) : undefined;
      const name = own.slice(leading?.length, -after.length).join(' ');
      const type = !isNumberLast && /^str\.?$/i.test(own.at(-1) ?? '') ? 'Street' : after.standard;
      return {
        name,
        type,
        direction: (trailing ?? leading)?.standard,
        written: joined([leading?.standard, name, type, trailing?.standard]),
      };
    }
    if (before && own.slice(before.length).join('').length > 1) {
      const name = own.slice(before.length).join(' ');
      return { name, type: before.standard, written: `${before.standard} ${name}` };
    }
    for (let at = street.lastIndexOf(' ') + 3; isNumberLast && at < street.length; at++) {
      const type = /\p{L}/u.test(street.charAt(at)) ? endings.standardOf(street.slice(at)) : undefined;
      const stem = street.slice(0, at);
      if (type)
        return { name: stem.replace(/-$/, ''), type, written: stem + (stem.endsWith('-') ? type : type.toLowerCase()) };
    }
    return { name: street, written: street };
  };

  return (text) => {
    const box = POST_BOX.exec(text)?.[1];
    const boxType = /^postfach/i.test(text) ? 'Postfach' : 'PO Box';
    if (box) return { parts: { number: box, type: boxType }, standard: `${boxType} ${box}` };
    const { line, unit } = withoutUnit(text);
    const [first, last] = [NUMBER_FIRST.exec(line), NUMBER_LAST.exec(line)];
    const [street = '', ...others] = (first?.[2] ?? last?.[1] ?? line).split(',').map((part) => part.trim());
    const number = (first?.[1] ?? last?.[2])?.replace(/ (?!1\/2)/g, '');
    const { written, ...parts } = named(needsCasing(text) ? recased(street) : street, !first);
    if (!/\p{L}/u.test(street) || (number === undefined && parts.type === undefined)) return 'invalid';
    return {
      parts: { ...parts, number, unit },
      standard: joined([joined(first ? [number, written] : [written, number]), unit], ', '),
      rest: joined([...others, first ? undefined : last?.[3]?.trim()], ', '),
      isPartial: number === undefined || /\b\d{5}\b/.test(street),
    };
  };
}
