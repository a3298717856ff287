import type { Parser, Recipe } from './fields';
import { Vocabulary } from './vocabulary';
import { joined, wordsOf } from './words';

const FORMS =
  'Inc.|Incorporated; Corp.|Corporation; Co.|Company; & Co.|and Co|& Company|and Company; Ltd.|Limited; Co. Ltd.|Company Limited; ' +
  'Pty Ltd.|Pty Limited; Pvt. Ltd.|Private Limited; LLC|Limited Liability Company; LLP; LP; PLC|Public Limited Company; ' +
  'GmbH|Gesellschaft mit beschränkter Haftung; gGmbH; AG|Aktiengesellschaft; KG|Kommanditgesellschaft; KGaA; OHG; GbR; SE; UG; ' +
  'e.V.|e V; e.K.|e K; eG; GmbH & Co. KG|GmbH und Co KG|GmbH u Co KG; AG & Co. KG; GmbH & Co. KGaA; GmbH & Co. OHG; ' +
  'S.A.; SARL|S à r l; SAS; S.p.A.; S.r.l.; S.L.; B.V.; N.V.; AB; A/S; Oy; Sp. z o.o.; K.K.';
/** In some countries the form stands first. */
const LEADING_FORMS = new Vocabulary([['ООО'], ['ОАО'], ['ЗАО'], ['ПАО'], ['АО'], ['ТОВ']]);

export function firmParser({ categories }: Recipe): Parser {
  const forms = Vocabulary.of('firm_form', FORMS, categories);
  return (text) => {
    if (!/[\p{L}\p{N}]/u.test(text)) return 'invalid';
    const words = wordsOf(text);
    const leading = LEADING_FORMS.atStart(words, 1);
    const form = leading ?? forms.atEnd(words, 1);
    const own = leading ? words.slice(leading.length) : words.slice(0, words.length - (form?.length ?? 0));
    const name = own.join(' ').replace(/ ?,$/, '');
    // Spa is a word too.
    if (!leading && /(^| )spa$/i.test(text) && !text.endsWith('SpA')) return { parts: { name: text }, standard: text };
    const standard = joined(leading ? [leading.standard, name] : [name, form?.standard]);
    return { parts: { name, form: form?.standard }, standard };
  };
}
