import iconv from 'iconv-lite';

// iconv-lite has no EBCDIC, so IBM's code pages are added to it here. Import it from this file.

/** The code points of the bytes 00 to 3F, which are the same control characters in every page. */
const CONTROLS =
  '000102039c09867f978d8e0b0c0d0e0f101112139d8508871819928f1c1d1e1f' +
  '80818283840a171b88898a8b8c050607909116939495960498999a9b14159e1a';
/** Bytes 40 to FE of code page 37. */
const PRINTED = [
  ' \xa0âäàáãåçñ¢.<(+|&éêëèíîïìß!$*);¬-/ÂÄÀÁÃÅÇÑ¦,%_>?',
  'øÉÊËÈÍÎÏÌ`:#@\'="Øabcdefghi«»ðýþ±°jklmnopqrªºæ¸Æ¤',
  'µ~stuvwxyz¡¿ÐÝÞ®^£¥·©§¶¼½¾[]¯¨´×{ABCDEFGHI\xadôöòóõ',
  '}JKLMNOPQR¹ûüùúÿ\\÷STUVWXYZ²ÔÖÒÓÕ0123456789³ÛÜÙÚ',
];

const CP037 = `${CONTROLS.replace(/../g, (code) => String.fromCharCode(parseInt(code, 16)))}${PRINTED.join('')}\x9f`;

/** A page that has each of the `others` at the byte where this one has one of `own`. */
function differing(page: string, own: string, others: string): string {
  return page.replace(/[^]/g, (character) => others[own.indexOf(character)] ?? character);
}

const CP273 = differing(CP037, 'ä¢|ß!¬Ä¦@~^§[]{ö}ü\\ÖÜ', '{Ä!~Ü^[ö§ß¢@¬|ä¦ü}Ö\\]');
const CP500 = differing(CP037, '¢|!¬^[]', '[!]^¢¬|');

const EBCDIC_PAGES: Readonly<Record<string, string>> = {
  '037': CP037,
  '273': CP273,
  '500': CP500,
  '1047': differing(CP037, '¬Ý^[]¨', '^[¬Ý¨]'),
  '1140': differing(CP037, '¤', '€'),
  '1141': differing(CP273, '¤', '€'),
  '1148': differing(CP500, '¤', '€'),
};

export const EBCDIC_NAMES = Object.keys(EBCDIC_PAGES).map((page) => `cp${page}`);

// Its table of encodings is there once it has been asked for one.
iconv.encodingExists('utf-8');
for (const [page, chars] of Object.entries(EBCDIC_PAGES))
  Object.assign(iconv.encodings ?? {}, { [`cp${page}`]: { type: '_sbcs', chars }, [`ibm${page}`]: `cp${page}` });

export { iconv };

export function isUtf8Name(encoding: string): boolean {
  return /^utf-?8$/i.test(encoding);
}

export function isEbcdic(encoding: string): boolean {
  return iconv.encode(' ', encoding)[0] === 0x40;
}

/** The first character that the encoding lacks. Its encoder would write '?' for it. */
export function characterLost(text: string, encoding: string): string | undefined {
  const survives = (value: string): boolean =>
    iconv.decode(iconv.encode(`a${value}`, encoding), encoding) === `a${value}`;
  const lost = survives(text) ? undefined : Array.from(text).find((character) => !survives(character));
  return lost && (/[\p{C}\p{Z}]/u.test(lost) ? codePointName(lost) : `'${lost}'`);
}

function codePointName(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}
