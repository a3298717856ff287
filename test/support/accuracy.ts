import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { flowOver, seeded } from './flows';
import { SHARED_DATA } from './needs';

const linesOf = (...path: string[]) =>
  readFileSync(join(SHARED_DATA, ...path), 'utf8')
    .trim()
    .split(/\r?\n/);

const MATCH = `
  M:
    type: match
    from: In
    blocks: { Born: [born], Sound: [soundex(family)], Mail: [email] }
    compare:
      Given: { value: given, by: similarity, weight: 2 }
      Family: { value: family, by: similarity, weight: 3 }
      Born: { value: born, by: similarity, weight: 2 }
      Mail: { value: email, by: similarity }
    threshold: 80`;

/**
 * Willibald's customers, with a second row for every other one. In that, each of four fields has a typo by a chance of
 * one in two, and the email is missing by one in four. Counts the pairs that share a group, over ten seeds.
 */
export async function matchingAccuracy() {
  const customers = linesOf('willibald', 'webshop', 'p3', 'kunde.csv')
    .slice(1)
    .map((line) => line.split(';'));
  const totals = { rows: 0, seeded: 0, found: 0, right: 0 };
  for (let seed = 1; seed <= 10; seed++) {
    const next = seeded(seed);
    const mistyped = (text: string) => {
      const [letters, at] = [[...text], next(Math.max(1, text.length - 1))];
      const other = /\d/.test(letters[at] ?? '') ? String(next(10)) : String.fromCharCode(97 + next(26));
      const edits = [[], [other], [other, letters[at]], [letters[at + 1], letters[at]]][next(4)];
      return letters.toSpliced(at, edits[0] === letters[at + 1] && edits.length === 2 ? 2 : 1, ...edits).join('');
    };
    const rows = customers.flatMap((fields, at) => {
      const own = [fields[2], fields[3], fields[5], fields[8]];
      const twin = own.map((text, place) =>
        place === 3 && next(4) === 0 ? '' : next(2) && text ? mistyped(text) : text,
      );
      return (at % 2 ? [own] : [own, twin]).map((values) => [at, ...values].join());
    });
    const found = await flowOver(
      { In: ['person int; given varchar; family varchar; born varchar; email varchar', ...rows] },
      MATCH,
    ).rows('M');
    const pairs = found.flatMap((a, at) =>
      found.slice(at + 1, at + Number(a[7])).flatMap((b) => (a[6] === b[6] ? [a[0] === b[0]] : [])),
    );
    totals.rows += rows.length;
    totals.seeded += rows.length - customers.length;
    totals.found += pairs.length;
    totals.right += pairs.filter(Boolean).length;
  }
  return { ...totals, precision: totals.right / totals.found, recall: totals.right / totals.seeded };
}

/** A line parses if it has a number and a name, and nothing is left over. */
export async function streetAccuracy() {
  const lines = linesOf('adventureworks', 'Address.csv').map(
    (line) => `"${line.split('\t')[1].replaceAll('"', '""')}"`,
  );
  const steps = `C: { type: data_cleanse, from: In, fields: { s: { value: line, as: street } } }
Out: { type: query, from: C, select: [s_status, s_type] }`;
  const rows = await flowOver({ In: ['line varchar', ...lines] }, steps).rows('Out');
  const parsed = rows.filter(([status]) => status === 'changed' || status === 'unchanged');
  return { lines: rows.length, parsed: parsed.length, typed: parsed.filter(([, type]) => type).length };
}
