// Prints the seconds that the yaml package takes to parse the files of a folder, once they have been read.
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { parse } = require('yaml');

const folder = process.argv[2];
const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.yaml'));
const texts = files.map((file) => readFileSync(join(folder, file), 'utf8'));
const started = process.hrtime.bigint();
for (const text of texts) parse(text);
console.log(Number(process.hrtime.bigint() - started) / 1e9);
