import { findPhoneNumbersInText, isSupportedCountry, parsePhoneNumberFromString } from 'libphonenumber-js/max';
import type { Parser } from './fields';
import { joined } from './words';

export const parsePhone: Parser = (text, given) => {
  // A spreadsheet's decimals would be read as more digits.
  if (/^\+?\d+[.,](0\d?|\d+E\+\d+)$/i.test(text)) return 'ambiguous';
  const code = given?.trim().toUpperCase() ?? '';
  const defaultCountry = isSupportedCountry(code) ? code : undefined;
  const whole = parsePhoneNumberFromString(text, { defaultCountry, extract: false });
  const [found] = whole?.isValid()
    ? [{ number: whole, startsAt: 0, endsAt: text.length }]
    : findPhoneNumbersInText(text, { defaultCountry });
  // Without its country, a national number could be that of many.
  if (!found) return !defaultCountry && /^[^+]*(\p{Nd}[^+]*){5}$/u.test(text.slice(0, 40)) ? 'ambiguous' : 'invalid';
  const { number, startsAt, endsAt } = found;
  const { country, nationalNumber: national, ext: extension } = number;
  return {
    parts: { country, national, extension, kind: number.getType()?.toLowerCase() },
    standard: number.number,
    rest: joined([text.slice(0, startsAt).trim(), text.slice(endsAt).trim()]),
  };
};
