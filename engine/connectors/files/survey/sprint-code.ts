import compile from 'watr/compile';
import type { Shapes } from './grammar';
import { FIELD_BYTES, KINDS, SLOTS } from './sprinter';

const slot = (name: keyof typeof SLOTS): string => `(i32.load offset=${SLOTS[name]} (local.get $field))`;
const is = (kind: keyof typeof KINDS): string => `(i32.eq ${slot('kind')} (i32.const ${KINDS[kind]}))`;
const sees = (byte: string): string => `(i32.eq (i32.load8_u (local.get $at)) ${byte})`;
const advance = (bytes: string): string => `(local.set $at (i32.add (local.get $at) ${bytes}))`;
const giveUpIf = (condition: string): string => `(br_if $stop ${condition})`;
const each = (character: string): string => `(i8x16.splat (i32.const ${character.charCodeAt(0)}))`;
const PASSED = '(i32.sub (local.get $at) (local.get $start))';
const BYTES = '(local.get $bytes)';

/** Goes on to the first byte for which the condition holds, looking at 16 at a time. */
const runUntil = (condition: string): string => `
  (local.set $start (local.get $at))
  (loop $run
    (local.set $bytes (v128.load (local.get $at)))
    (if (i32.eqz (local.tee $found (i8x16.bitmask ${condition}))) (then ${advance('(i32.const 16)')} (br $run))))
  ${advance('(i32.ctz (local.get $found))')}`;

/** From one up to so many. Less one, none at all is the largest unsigned number. */
const digits = (most: string): string => `
  ${runUntil(`(i8x16.gt_u (i8x16.sub ${BYTES} ${each('0')}) ${each('\x09')})`)}
  ${giveUpIf(`(i32.ge_u (i32.sub ${PASSED} (i32.const 1)) ${most})`)}`;

const TEXT = `
  ${runUntil(`(v128.or
    (v128.or (i8x16.eq ${BYTES} (local.get $quotes)) (i8x16.le_u ${BYTES} ${each('\r')}))
    (i8x16.eq ${BYTES} (select (local.get $quotes) (local.get $delimiters) (local.get $isQuoted))))`)}
  ${giveUpIf(`(i32.gt_u ${PASSED} ${slot('most')})`)}`;

const NUMBER = `
  (if ${sees('(i32.const 45)')} (then ${advance('(i32.const 1)')}))
  ${digits(slot('most'))}
  (if ${sees(slot('point'))} (then ${advance('(i32.const 1)')} ${digits(slot('scale'))}))`;

/** Whether a byte of this half of the moment lies outside its range. */
const strays = (half: number): string => `(i8x16.gt_u
  (i8x16.sub (v128.load offset=${half} (local.get $at)) (v128.load offset=${SLOTS.lowest + half} (local.get $field)))
  (v128.load offset=${SLOTS.ranges + half} (local.get $field)))`;

const twoDigits = (name: keyof typeof SLOTS, offset = 0): string => `(i32.sub
  (i32.add
    (i32.mul (i32.load8_u offset=${offset} (local.tee $start (i32.add (local.get $at) ${slot(name)}))) (i32.const 10))
    (i32.load8_u offset=${offset + 1} (local.get $start)))
  (i32.const ${11 * '0'.charCodeAt(0)}))`;

/** The memory starts with the number of days for each month from 00 to 19. */
const DAYS = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

const MOMENT = `
  ${giveUpIf(`(v128.any_true (v128.or ${strays(0)} ${strays(16)}))`)}
  ${giveUpIf(`(i32.eq (i32.load (i32.add (local.get $at) ${slot('year')})) (i32.const 0x30303030))`)}
  (if (i32.ge_u (i32.sub ${twoDigits('day')} (i32.const 1)) (i32.load8_u ${twoDigits('month')})) (then
    ;; It may be a leap day. That of a century's first year is left to the grammar.
    ${giveUpIf(`(i32.or (i32.ne ${twoDigits('day')} (i32.const 29)) (i32.ne ${twoDigits('month')} (i32.const 2)))`)}
    ${giveUpIf(`(i32.or (i32.eqz ${twoDigits('year', 2)}) (i32.and ${twoDigits('year', 2)} (i32.const 3)))`)}))
  (if (i32.ge_s ${slot('hour')} (i32.const 0)) (then ${giveUpIf(`(i32.gt_u ${twoDigits('hour')} (i32.const 23))`)}))
  ${advance(slot('most'))}`;

const seesWord = (word: string): string =>
  `(i32.eq (i32.load (local.get $at)) (i32.const ${Buffer.from(word).readInt32LE()}))`;
const byte = (character: string): string => `(i32.const ${character.charCodeAt(0)})`;
const pass = (expected: string): string => `${giveUpIf(`(i32.eqz ${sees(expected)})`)} ${advance('(i32.const 1)')}`;

const BOOLEAN = `
  (if ${seesWord('true')} (then ${advance('(i32.const 4)')})
    (else ${giveUpIf(`(i32.eqz ${seesWord('fals')})`)} ${advance('(i32.const 4)')} ${pass(byte('e'))}))`;

/** Both loops give the number of rows that they have passed, and where the next starts. */
const loop = (name: Shapes['loop'], parts: { start: string; field: string; between: string; end: string }): string => `
  (func (export "${name}")
    (param $row i32) (param $until i32) (param $fields i32) (param $lastField i32)
    (param $delimiter i32) (param $quote i32) (param $lineEnd i32) (result i32 i32)
    (local $rows i32) (local $field i32) (local $at i32) (local $start i32) (local $found i32) (local $isQuoted i32)
    (local $bytes v128) (local $quotes v128) (local $delimiters v128)
    (local.set $quotes (i8x16.splat (local.get $quote)))
    (local.set $delimiters (i8x16.splat (local.get $delimiter)))
    (block $stop (loop $nextRow
      (local.set $at (local.get $row))
      (local.set $field (local.get $fields))
      ${giveUpIf('(i32.ge_u (local.get $row) (local.get $until))')}
      ${parts.start}
      (loop $nextField
        (block $valued ${parts.field})
        (if (i32.lt_u (local.get $field) (local.get $lastField)) (then
          ${parts.between}
          (local.set $field (i32.add (local.get $field) (i32.const ${FIELD_BYTES})))
          (br $nextField))))
      ${parts.end}
      ${giveUpIf(`(i32.eqz ${sees('(local.get $lineEnd)')})`)}
      ${advance('(i32.eq (local.get $lineEnd) (i32.const 13))')}
      ${pass('(i32.const 10)')}
      (local.set $row (local.get $at))
      (local.set $rows (i32.add (local.get $rows) (i32.const 1)))
      (br $nextRow)))
    (local.get $rows) (local.get $row))`;

const DELIMITED = loop('delimited', {
  // The row may be a blank one.
  start: giveUpIf(`(i32.or (i32.le_u (i32.load8_u (local.get $at)) (i32.const 32)) ${sees('(local.get $delimiter)')})`),
  field: `
    (if (i32.or ${sees('(local.get $delimiter)')} ${sees('(local.get $lineEnd)')})
      (then (br_if $valued ${slot('isNullable')}) (br $stop)))
    (if (local.tee $isQuoted ${sees('(local.get $quote)')}) (then ${advance('(i32.const 1)')}))
    (if ${is('text')} (then ${TEXT}) (else (if ${is('number')} (then ${NUMBER})
      (else (if ${is('moment')} (then ${MOMENT}) (else ${BOOLEAN}))))))
    (if (local.get $isQuoted) (then ${pass('(local.get $quote)')}))`,
  between: pass('(local.get $delimiter)'),
  end: '',
});

/** The first byte that differs has to lie past the lead's end. */
const LEAD = `
  (local.set $start (i32.const 0))
  (loop $compare
    (local.set $found (i32.ctz (i32.or (i32.const 0x10000) (i8x16.bitmask (i8x16.ne
      (v128.load (i32.add (local.get $at) (local.get $start)))
      (v128.load offset=${SLOTS.lead} (i32.add (local.get $field) (local.get $start))))))))
    (if (i32.lt_u (local.tee $start (i32.add (local.get $start) (local.get $found))) ${slot('leadBytes')})
      (then (br_if $compare (i32.eq (local.get $found) (i32.const 16))) (br $stop))))
  ${advance(slot('leadBytes'))}`;

/** JSON has no 01, and DuckDB gives another text for -0.  */
const JSON_NUMBER = `
  (local.set $found ${sees(byte('-'))})
  (local.set $start (i32.add (local.get $at) (local.get $found)))
  (if (i32.eq (i32.load8_u (local.get $start)) ${byte('0')}) (then
    (local.set $start (i32.load8_u offset=1 (local.get $start)))
    ${giveUpIf(`(i32.le_u (i32.sub (local.get $start) ${byte('0')}) (i32.const 9))`)}
    ${giveUpIf(`(i32.and (local.get $found) (i32.ne (local.get $start) ${byte('.')}))`)}))
  ${NUMBER}`;

const JSON_TEXT = `
  ${runUntil(`(v128.or (v128.or (i8x16.eq ${BYTES} (local.get $quotes)) (i8x16.lt_u ${BYTES} ${each(' ')})) (i8x16.eq ${BYTES} ${each('\\')}))`)}
  ${giveUpIf(`(i32.gt_u ${PASSED} ${slot('most')})`)}`;

const JSON_LINES = loop('json', {
  start: '',
  field: `
    ${LEAD}
    (if ${seesWord('null')} (then ${advance('(i32.const 4)')} (br_if $valued ${slot('isNullable')}) (br $stop)))
    (if ${is('number')} (then ${JSON_NUMBER} (br $valued)))
    (if ${is('boolean')} (then ${BOOLEAN} (br $valued)))
    ${pass('(local.get $quote)')}
    (if ${is('text')} (then ${JSON_TEXT}) (else ${MOMENT}))
    ${pass('(local.get $quote)')}`,
  between: '',
  end: pass(byte('}')),
});

const SOURCE = `(module
  (import "sprinter" "memory" (memory 1))
  (data (i32.const 0) "${DAYS.map((days) => `\\${days.toString(16).padStart(2, '0')}`).join('')}")
  ${DELIMITED}
  ${JSON_LINES})`;

/** The `Sprinter`'s loops, in WebAssembly, since JavaScript cannot look at 16 bytes at once. */
export const SPRINT_CODE = new WebAssembly.Module(compile(SOURCE) as Uint8Array<ArrayBuffer>);
