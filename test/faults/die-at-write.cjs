// Kills its process just before the change to a file that DIE_AT numbers. At its end it says how many there were.
const fs = require('node:fs');

let changes = 0;
for (const name of ['writeFileSync', 'appendFileSync', 'renameSync', 'rmSync', 'truncateSync', 'fsyncSync', 'write']) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (++changes === Number(process.env.DIE_AT)) process.kill(process.pid, 'SIGKILL');
    return original(...args);
  };
}
process.on('exit', () => console.log(changes));
