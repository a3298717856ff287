import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { design, exportOf, FILE, reading, TRANSFORMER, writing } from '../support/dsx';
import { removeTemporaryFolders, temporaryFolder } from '../support/folders';
import { measureIn } from './measure';
import { report } from './report';

const STAGES = ['A', 'B', 'C', 'D', 'E', 'F'];

/** Six transformers of 60 columns. Unlike a real export it has nothing that could be skipped. */
function jobOf(number: number) {
  const columns = (link?: string) =>
    Array.from({ length: 60 }, (_, at) => {
      const derivation =
        at % 5 === 0 ? `If IsNull(${link}.c${at}) Then "?" Else Trim(${link}.c${at})` : `${link}.c${at}`;
      return `c${at} varchar(${20 + (number % 50)})?${link ? ` = ${derivation}` : ''}`;
    }).join('; ');
  const linkTo = (at: number) => (at === 0 ? 'in' : `to_${STAGES[at]}`);
  const wires = STAGES.slice(1).map((stage, at) => ({
    path: `${STAGES[at]} > ${linkTo(at + 1)} > ${stage}`,
    columns: columns(linkTo(at)),
  }));
  const stages = { In: FILE, ...Object.fromEntries(STAGES.map((name) => [name, TRANSFORMER])), Out: FILE };
  return design(`Job_${number}`, stages, [
    reading('In', 'A', columns()),
    ...wires,
    writing('F', 'Out', columns('to_F')),
  ]);
}

export function benchDataStage() {
  const folder = temporaryFolder();
  const perJob = exportOf(jobOf(0)).length;
  const [small, large] = [10, 100].map((megabytes) => {
    const file = join(folder, `${megabytes}.dsx`);
    const jobs = Array.from({ length: Math.ceil((megabytes * 1e6) / perJob) }, (_, at) => jobOf(at));
    writeFileSync(file, exportOf(...jobs));
    console.log(`${jobs.length} jobs, ${Math.round(statSync(file).size / 1e6)} MB.`);
    return measureIn(folder, CLI, 'import', 'dsx', file, '--out', `out${megabytes}`);
  });
  report(
    'DSX, time',
    `${large.seconds.toFixed(1)} s, a tenth ${small.seconds.toFixed(1)} s`,
    large.seconds / small.seconds,
    12,
    '×',
  );
  report(
    'DSX, memory',
    `${large.megabytes.toFixed(0)} MB, a tenth ${small.megabytes.toFixed(0)} MB`,
    large.megabytes / small.megabytes,
    12,
    '×',
  );
  removeTemporaryFolders();
}
