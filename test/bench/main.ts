import { availableParallelism, cpus } from 'node:os';
import { removeTemporaryFolders } from '../support/folders';
import { benchDataStage } from './datastage';
import { benchDiagram } from './designer';
import { benchEditing } from './editing';
import { benchOperations } from './operations';
import { benchPostgres } from './postgres';
import { benchQuality } from './quality';
import { benchRuns, RUNS } from './runs';
import { benchService } from './service';
import { benchShapes } from './shapes';
import { benchVault } from './vault';

const wanted = process.argv.slice(2);
const isWanted = (name: string) => wanted.length === 0 || wanted.includes(name);

const BENCHES: [names: string[], bench: (isWanted: (name: string) => boolean) => unknown][] = [
  [RUNS, benchRuns],
  [['Shapes'], benchShapes],
  [['PostgreSQL'], benchPostgres],
  [['Service'], benchService],
  [['Tests', 'History', 'Analysis'], benchOperations],
  [['Quality'], benchQuality],
  [['Vault'], benchVault],
  [['DSX'], benchDataStage],
  [['Diagram'], benchDiagram],
  [['Editing'], benchEditing],
];

async function benchAll() {
  const known = BENCHES.flatMap(([names]) => names);
  if (!wanted.every((name) => known.includes(name))) throw new Error(`The benchmarks are ${known.join(', ')}.`);
  console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}.`);
  for (const [names, bench] of BENCHES) {
    if (!names.some(isWanted)) continue;
    await bench(isWanted);
    removeTemporaryFolders();
  }
}

void benchAll().finally(removeTemporaryFolders);
