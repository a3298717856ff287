import { Failure } from '../../algebra/failure';
import type { Value } from '../../algebra/scalar';
import { Launched, type Launch } from '../../runtime/launch';
import { linkOf, previewing } from '../../runtime/preview';
import { isError } from '../../syntax/diagnostics';
import { sameName } from '../../syntax/names';
import { traceRows } from '../debug/trace-rows';
import type { Traces } from '../debug/types';
import { DataView } from './data-view';
import { opener } from './opener';
import { linkOfSubject, requireSound, settingsFor } from './subject';
import type { Setting, Subject } from './types';

/** How many rows to trace that cannot be told from the chosen one. */
const MOST_TWINS = 5;

export interface Viewer {
  /** Is told what the rows depend on. Unless all that is needed has been set, nothing else happens. */
  onSettings?(settings: readonly Setting[], areMissing: boolean): void;
  onWarning?(message: string): void;
  /** `trace` follows the rows that have these values. */
  use(view: DataView, trace: (values: readonly Value[]) => Promise<Traces>): Promise<void>;
}

/** Keeps the rows of a link, a table or a file for as long as the viewer uses them. It changes nothing. */
export async function viewData(request: Launch, subject: Subject, viewer: Viewer): Promise<void> {
  const { project, set: remembered = [] } = request;
  const { dataflow, link: name } = linkOfSubject(project, subject);
  requireSound(project, dataflow, name);
  const unset = new Launched({ ...request, set: [] }, dataflow);
  const link = linkOf(unset, name);
  const relation = link.withOperation?.() ?? link.relation;

  const settings = settingsFor(project, dataflow, [relation]);
  const textOf = ({ name: variable }: Setting): string | undefined =>
    remembered.find(([each]) => sameName(each, variable))?.[1];
  const areMissing = settings.some((each) => each.isNeeded && textOf(each) === undefined);
  viewer.onSettings?.(settings, areMissing);
  if (areMissing) return;

  const launchWith = (all: readonly Setting[]): Launch => ({
    ...request,
    set: all.flatMap((each) => pairOf(each, textOf(each))),
  });
  const launch = launchWith(settings);
  const onWarning = (message: string): void => viewer.onWarning?.(message);
  // The way of a row depends on the other steps too.
  const trace = (rows: readonly Value[]): Promise<Traces> => {
    const error = project.diagnostics(project.filesNeededBy(dataflow)).find(isError);
    if (error) throw new Failure('execution', `A trace needs the whole dataflow. ${error.message}`, error);
    const links = unset.runnable.kind === 'dataflow' ? unset.runnable.flow.links : [];
    const all = settingsFor(
      project,
      dataflow,
      links.map((each) => each.relation),
    );
    return traceRows(launchWith(all), { dataflow, link: name, rows, limit: MOST_TWINS });
  };
  await previewing(launch, new Launched(launch, dataflow), onWarning, (frame, session) =>
    session.withBench((bench) =>
      viewer.use(new DataView(relation, frame, session, bench, opener(launch, session, bench)), trace),
    ),
  );
}

/** An empty box leaves a default as it is. Without one it is the empty text, or NULL for a type that has no such value. */
function pairOf({ name, type, isNeeded }: Setting, text: string | undefined): [name: string, text: string][] {
  const isEmptyText = text === '' && isNeeded && type.startsWith('varchar');
  return text || isEmptyText ? [[name, text ?? '']] : [];
}
