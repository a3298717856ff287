import Ajv from 'ajv';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { parse } from 'yaml';
import { DIST, ROOT } from '../scripts/paths';

const ajv = new Ajv({ allowUnionTypes: true, strictTypes: false });
const schemas = new Map(
  globSync('*.schema.json', { cwd: join(DIST, 'schemas') }).map((file) => [
    file.split('.')[0],
    ajv.compile(JSON.parse(readFileSync(join(DIST, 'schemas', file), 'utf8'))),
  ]),
);
const allows = (kind: string, text: string) => schemas.get(kind)?.(parse(text));

describe('the JSON Schemas', () => {
  it('allow every file of the examples', () => {
    const files = globSync('examples/**/*.yaml', { cwd: ROOT, absolute: true });
    assert.ok(files.length > 0);
    assert.deepEqual(
      files.filter((file) => !allows(basename(file).split('.').at(-2) ?? '', readFileSync(file, 'utf8'))),
      [],
    );
  });

  for (const [kind, text, isAllowed] of [
    ['dataflow', 'steps: { Q: { type: Query, from: A, select: { a: , b: 1 }, order_by: a } }', true],
    ['dataflow', 'steps: { Q: { type: query, from: A, wehre: a } }', false],
    ['dataflow', 'steps: { Q: { type: query } }', false],
    ['dataflow', 'steps: { Q: { type: qurey } }', false],
    ['dataflow', 'steps: { T: { type: target, from: A, mode: insert } }', false],
    ['job', 'steps: [{ if: a, then: [{ try: [{ run: A }] }] }]', true],
    ['job', 'steps: [{ if: a, then: [{ try: [{ rnu: A }] }] }]', false],
    ['format', 'header: false', true],
    ['format', 'header: perhaps', false],
    ['rowline', 'parameters: {}', false],
  ] as const) {
    it(`${isAllowed ? 'allow' : 'refuse'} ${text}`, () => assert.equal(allows(kind, text), isAllowed));
  }
});
