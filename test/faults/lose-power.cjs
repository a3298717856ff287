// Kills its process once a dataflow has committed. Its records keep only the bytes that it has flushed to the disk.
const fs = require('node:fs');

const { openSync, closeSync, fsyncSync, writeFileSync } = fs;
const flushed = new Map();

fs.openSync = (path, ...rest) => {
  const file = openSync(path, ...rest);
  if (String(path).endsWith('.jsonl')) flushed.set(file, 0);
  return file;
};
fs.closeSync = (file) => (flushed.delete(file), closeSync(file));
fs.fsyncSync = (file) => {
  fsyncSync(file);
  if (flushed.has(file)) flushed.set(file, fs.fstatSync(file).size);
};
fs.writeFileSync = (file, text, ...rest) => {
  if (!String(text).startsWith('{"kind":"committed"')) return writeFileSync(file, text, ...rest);
  for (const [each, bytes] of flushed) fs.ftruncateSync(each, bytes);
  process.kill(process.pid, 'SIGKILL');
};
