// What the parser libraries take by themselves: they go through a file, and each value is looked at once.
const { createReadStream } = require('node:fs');
const { promisify, TextDecoder } = require('node:util');
const { SaxesParser } = require('saxes');
const yauzl = require('yauzl');

async function parse(stream, onValue) {
  const parser = new SaxesParser();
  let text = '';
  parser.on('opentag', () => (text = ''));
  parser.on('text', (piece) => (text += piece));
  parser.on('closetag', (tag) => onValue(tag, text));
  const decoder = new TextDecoder();
  for await (const piece of stream) parser.write(decoder.decode(piece, { stream: true }));
  parser.close();
}

async function main(path) {
  let characters = 0;
  if (path.endsWith('.xml')) return parse(createReadStream(path), (_, text) => (characters += text.length));
  const zip = await promisify(yauzl.open)(path, { autoClose: false });
  const entries = {};
  await new Promise((resolve) => zip.on('entry', (entry) => (entries[entry.fileName] = entry)).on('end', resolve));
  const open = (name) => promisify(zip.openReadStream.bind(zip))(entries[name]);
  const strings = [];
  await parse(await open('xl/sharedStrings.xml'), ({ name }, text) => name === 't' && strings.push(text));
  await parse(await open('xl/worksheets/sheet1.xml'), ({ name, attributes }, text) => {
    if (name === 'c') characters += (attributes.t === 's' ? strings[text] : text).length;
  });
}

main(process.argv[2]);
