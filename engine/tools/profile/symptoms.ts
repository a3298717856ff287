import { text } from '../../sql/duckdb/basics';

/** A way in which text is often damaged on its way. */
export interface Symptom {
  readonly name: string;
  /** What is said of the values. */
  readonly says: string;
  /** SQL for whether a text has it. */
  test(value: string): string;
}

/** As spreadsheets shorten them in English, German, French, Spanish, Italian and Dutch. */
const MONTH =
  '(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|mrz|mär|mai|okt|dez|janv|févr|mars|avr|juin|juil|août|déc|' +
  'ene|abr|ago|dic|gen|mag|giu|lug|set|ott|mrt|mei)\\.?';

const matching =
  (regex: string): Symptom['test'] =>
  (value) =>
    `regexp_matches(${value}, ${text(regex)})`;

export const SPREADSHEET_DATE: Symptom = {
  name: 'spreadsheet_date',
  says: 'look like dates that a spreadsheet has made of other text',
  test: matching(String.raw`(?i)^(?:${MONTH}[ -]\d\d|\d\d?(?:\. ?|-)${MONTH})$`),
};

export const SYMPTOMS: readonly Symptom[] = [
  SPREADSHEET_DATE,
  {
    name: 'spreadsheet_number',
    says: 'look like numbers that a spreadsheet has rounded',
    test: matching(String.raw`^\d[.,]\d+E\+\d\d$`),
  },
  {
    name: 'encoding',
    says: 'look like text that was read in the wrong encoding',
    test: matching(String.raw`[ÃÂÅÐÑ][\x{80}-\x{BF}€‚ƒ„…†‡ˆ‰Š‹ŒŽ•–—˜™š›œžŸ]|â€|\x{FFFD}`),
  },
  {
    name: 'padded',
    says: 'start or end with a blank',
    test: matching(String.raw`^[\s\pZ]+[^\s\pZ]|[^\s\pZ][\s\pZ]+$`),
  },
];
