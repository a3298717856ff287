import fc from 'fast-check';

export const RUNS = Number(process.env.RUNS ?? 1);
const moment = fc
  .date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true })
  .map((date) => date.toISOString());
const withoutZeros = (time: string) => time.replace(/\.?0*Z$/, '');

/** Each value in the form that the language shows it in. */
export const VALUES: Record<string, fc.Arbitrary<string>> = {
  varchar: fc.string({ unit: fc.constantFrom(...`a ,;|\t"'\\\r\n#é😀\uFEFF`, 'NULL'), maxLength: 5 }),
  bigint: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(String),
  'decimal(38,4)': fc.bigInt({ min: 1n - 10n ** 38n, max: 10n ** 38n - 1n }).map((n) =>
    String(n)
      .replace(/\d+/, (digits) => digits.padStart(5, '0'))
      .replace(/\d{4}$/, '.$&'),
  ),
  double: fc.integer().map((n) => String(n / 1000)),
  date: moment.map((text) => text.slice(0, 10)),
  time: moment.map((text) => withoutZeros(text.slice(11))),
  datetime: moment.map((text) => withoutZeros(text.replace('T', ' '))),
  boolean: fc.boolean().map(String),
  blob: fc.uint8Array({ minLength: 1, maxLength: 4 }).map((bytes) => Buffer.from(bytes).toString('hex').toUpperCase()),
};
