// Kills its process while a dataflow commits: with DIE=before once the first file has taken its place, and with DIE=after
// when all is committed and the journal is about to say so. With DIE=asleep it is only suspended, after the first rename.
const fs = require('node:fs');

const die = () => process.kill(process.pid, 'SIGKILL');
const { writeFileSync, renameSync } = fs;

fs.writeFileSync = (file, text, ...rest) => {
  if (process.env.DIE === 'after' && String(text).startsWith('{"kind":"committed"')) die();
  return writeFileSync(file, text, ...rest);
};
fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (process.env.DIE === 'asleep' && to.endsWith('.tmp')) {
    fs.writeSync(1, 'asleep');
    process.kill(process.pid, 'SIGSTOP');
  }
  if (process.env.DIE === 'before' && to.endsWith('.csv')) die();
};
