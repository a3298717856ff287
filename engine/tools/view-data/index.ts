import { Launched, type Launch } from '../../runtime/launch';
import { linkOf, previewing } from '../../runtime/preview';
import { sameName } from '../../syntax/names';
import { DataView } from './data-view';
import { linkOfSubject, requireSound, settingsFor } from './subject';
import type { Setting, Subject } from './types';

export interface Viewer {
  /** Is told what the rows depend on. Unless all that is needed has been set, nothing else happens. */
  onSettings?(settings: readonly Setting[], areMissing: boolean): void;
  onWarning?(message: string): void;
  use(view: DataView): Promise<void>;
}

/** Keeps the rows of a link, a table or a file for as long as the viewer uses them. It changes nothing. */
export async function viewData(request: Launch, subject: Subject, viewer: Viewer): Promise<void> {
  const { project, set: remembered = [] } = request;
  const { dataflow, link: name } = linkOfSubject(project, subject);
  requireSound(project, dataflow, name);
  const link = linkOf(new Launched({ ...request, set: [] }, dataflow), name);
  const relation = link.withOperation?.() ?? link.relation;

  const settings = settingsFor(project, dataflow, relation);
  const textOf = ({ name: variable }: Setting): string | undefined =>
    remembered.find(([each]) => sameName(each, variable))?.[1];
  const areMissing = settings.some((each) => each.isNeeded && textOf(each) === undefined);
  viewer.onSettings?.(settings, areMissing);
  if (areMissing) return;

  // An empty box leaves a default as it is. Without one it is the empty text, or NULL for a type that has no such value.
  const set = settings.flatMap((each) => {
    const text = textOf(each);
    const isEmptyText = text === '' && each.isNeeded && each.type.startsWith('varchar');
    return text || isEmptyText ? [[each.name, text ?? ''] as const] : [];
  });
  const launch = { ...request, set };
  const onWarning = (message: string): void => viewer.onWarning?.(message);
  await previewing(launch, new Launched(launch, dataflow), onWarning, (frame, session) =>
    session.withBench((bench) => viewer.use(new DataView(relation, frame, session, bench))),
  );
}
