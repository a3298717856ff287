import { Failure } from '../../algebra/failure';
import { environmentOf } from '../../project/environment';
import { outlineOf, stepAt } from '../../project/meaning';
import { START, type ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import { nameKey, sameName } from '../../syntax/names';
import { readJournal, type Committing, type JournalEntry } from '../../workspace/journal-file';
import { latestRunOf } from '../../workspace/run-log';
import { Frame } from '../frame';
import type { Launch } from '../launch';
import { Session } from '../session';
import { holdsOthersRows } from './additions';
import { fingerprintOf } from './journal';
import { Progress } from './progress';

export interface Recovery {
  readonly run: number;
  /** How many entries of its journal this goes by. */
  readonly entriesRead: number;
  readonly progress: Progress;
  /** With the earlier run's configuration and settings. */
  readonly launch: Launch;
  /** The commits that did not happen, whose files have to be put back. */
  readonly undone: readonly Committing[];
  /** The names that are set to something else than in the earlier run. */
  readonly changed: readonly string[];
}

const START_AFRESH = 'run without --recover to start again from the beginning';

/** What `--recover` has to go on from. It changes nothing, and gives undefined where the object has never run. */
export async function recoveryOf(
  launch: Launch,
  object: ObjectFile,
): Promise<Recovery | { readonly succeeded: number } | undefined> {
  const latest = latestRunOf(launch.folder, object.name);
  if (!latest) return undefined;
  const { run, status } = latest;
  if (status === 'succeeded') return { succeeded: run };
  const refuse = (why: string, place?: Failure['place']): Failure =>
    new Failure('execution', `Run ${run} cannot be recovered: ${why}`, place);
  const journal = readJournal(launch.folder, object.name, run);
  if (!journal) throw refuse(`there is no record of the steps that it finished. You can ${START_AFRESH}.`);
  if (!status && journal.isAlive)
    throw refuse(`it is still running, as process ${journal.head.pid} on ${journal.head.host}.`);
  const { configuration, set: earlier } = journal.head;
  if (launch.configuration !== undefined && !sameName(launch.configuration, configuration ?? '')) {
    throw refuse(
      `it had ${configuration === undefined ? 'no configuration' : `the configuration ${configuration}`}. Leave out --config.`,
    );
  }

  const { entries, undone } = await settled(journal.entries, { ...launch, configuration }, refuse);
  const all = new Progress(entries);
  for (const entry of all.entries) checkUnchanged(entry, launch.project, refuse);
  const changed = (launch.set ?? [])
    .filter(([name, text]) => earlier.findLast(([other]) => bare(other) === bare(name))?.[1] !== text)
    .map(([name]) => bare(name));
  const isChanged = (entry: JournalEntry): boolean =>
    entry.kind === 'set' && !entry.frame.startsWith('/') && changed.includes(bare(entry.name));
  const assigned = all.assignments.find((entry) => isChanged(entry) && entry.path !== '');
  if (assigned)
    throw refuse(
      `a step that has finished changed ${assigned.name}, so it cannot be set anew. Leave that --set out, or ${START_AFRESH}.`,
    );
  return {
    run,
    entriesRead: journal.entries.length,
    undone,
    changed,
    progress: new Progress(all.entries.filter((entry) => !isChanged(entry))),
    launch: { ...launch, configuration, set: [...earlier, ...(launch.set ?? [])] },
  };
}

function bare(name: string): string {
  return nameKey(name).replace(/^\$+/, '');
}

/** The entries, in which each commit whose outcome was never written down has the one that its markers show. */
async function settled(
  all: readonly JournalEntry[],
  launch: Launch,
  refuse: (why: string) => Failure,
): Promise<{ entries: JournalEntry[]; undone: Committing[] }> {
  const open = new Map<string, Committing>();
  for (const entry of all) {
    if (entry.kind === 'committing') open.set(entry.token, entry);
    if (entry.kind === 'committed') open.delete(entry.token);
  }
  const committed = all.filter((entry) => entry.kind === 'committing' && !open.has(entry.token)) as Committing[];
  const undone: Committing[] = [];
  for (const entry of open.values()) {
    const unmarked = entry.databases.find(({ isUnmarked }) => isUnmarked);
    if (unmarked)
      throw refuse(
        `it ended while ${entry.object} was committing, and ${unmarked.datastore} keeps no record of commits. See whether its rows are there, and then ${START_AFRESH}.`,
      );
    const loaded = await databasesLoadedBy(entry, launch);
    if (loaded.length > 0 && loaded.length < entry.databases.length) {
      const others = entry.databases.map(({ datastore }) => datastore).filter((name) => !loaded.includes(name));
      throw refuse(
        `${entry.object} committed to ${loaded.join(' and ')}, but not to ${others.join(' and ')}. Take its rows out again, and then ${START_AFRESH}.`,
      );
    }
    const shared = loaded.length === 0 && entry.files.find(holdsOthersRows);
    if (shared)
      throw refuse(
        `it ended while ${entry.object} was adding rows to ${shared.path}, and that file has changed since. Take out any of its rows that are there, and then ${START_AFRESH}.`,
      );
    (loaded.length > 0 ? committed : undone).push(entry);
  }
  const outcomes = committed.flatMap((entry): JournalEntry[] => [
    entry,
    { kind: 'committed', path: entry.path, token: entry.token },
    entry.finished,
  ]);
  return { entries: [...all.filter(({ kind }) => kind !== 'committing' && kind !== 'committed'), ...outcomes], undone };
}

function databasesLoadedBy({ databases, token }: Committing, launch: Launch): Promise<string[]> {
  return Session.use(launch, { emit: () => undefined }, (session) =>
    session.withBench(async (bench) => {
      const loaded: string[] = [];
      for (const { datastore, written, variables = [] } of databases) {
        const environment = {
          ...environmentOf(launch.project.sources, launch.configuration),
          substitutions: new Map(variables.map(([name, value]) => [nameKey(name), value ?? undefined])),
          secrets: new Map(launch.secrets),
        };
        const frame = Frame.root(datastore, environment, undefined);
        for (const [name, value] of variables) frame.declare(name, value);
        const database =
          written === undefined
            ? frame.database(datastore, bench)
            : bench.database({ type: 'duckdb', address: { datastore, written }, schemas: new Map() });
        if (await database.hasMarker(token)) loaded.push(datastore);
      }
      return loaded;
    }),
  );
}

function checkUnchanged(
  entry: JournalEntry,
  project: Project,
  refuse: (why: string, place?: Failure['place']) => Failure,
): void {
  if ((entry.kind !== 'begun' && entry.kind !== 'finished') || !entry.step) return;
  const { object: name, address } = entry.step;
  const object = project.sources.find('runnable', name);
  const step = stepAt(project, name, address);
  const subject = address === '' ? object : step;
  const isSame =
    entry.kind === 'begun'
      ? step && outlineOf(step) === entry.outline
      : subject && fingerprintOf(subject, project) === entry.step.fingerprint;
  if (isSame) return;
  const what =
    address === ''
      ? name
      : `step ${address.replace(/\d+/g, (at) => String(Number(at) + 1)).slice(1)} of ${name}${step?.kind === 'run' ? ` (run: ${step.name})` : ''}`;
  const problem = `${what} had ${entry.kind}, and its definition has changed since. Put it back as it was, or ${START_AFRESH}.`;
  throw refuse(problem, step?.site ?? (object && { file: object.file, span: START }));
}
