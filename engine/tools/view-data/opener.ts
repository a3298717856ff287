import { Failure, failureOf } from '../../algebra/failure';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { Launched, settingsKnownTo, sharedFrame, type Launch } from '../../runtime/launch';
import { frameOf, linkOf, looking } from '../../runtime/preview';
import type { Session } from '../../runtime/session';
import { withFormat } from '../import-file/unformatted';
import { DataView, type Open } from './data-view';
import { isScratch, linkOfSubject, requireSound } from './subject';
import type { Subject } from './types';

/** Opens each subject once. All are on one workbench, so that their rows can be compared. */
export function opener(launch: Launch, session: Session, bench: Workbench): Open {
  const [views, said] = [new Map<string, DataView>(), new Set<string>()];
  const open: Open = async (given) => {
    const key = JSON.stringify(given);
    const known = views.get(key);
    if (known) return known;
    const subject = await withFormat(launch, given, (message) => {
      if (said.size < said.add(message).size) session.purpose.emit({ kind: 'warning', object: '', message });
    });
    const { dataflow, link } = linkOfSubject(launch.project, subject);
    requireSound(launch.project, dataflow, link);
    const launched = new Launched({ ...launch, set: settingsKnownTo(launch, dataflow) }, dataflow);
    const view = new DataView(linkOf(launched, link).relation, await frameOf(launched, session), session, bench, open);
    views.set(key, view);
    return view;
  };
  return open;
}

/** For a command that looks at these subjects, and changes nothing. */
export async function withViews<T>(
  launch: Launch,
  subjects: readonly Subject[],
  onWarning: (message: string) => void,
  work: (open: Open) => Promise<T>,
): Promise<T> {
  sharedFrame(
    launch,
    subjects.flatMap((subject) => ('link' in subject ? linkOfSubject(launch.project, subject).dataflow : [])),
  );
  try {
    return await looking(launch, onWarning, (session) =>
      session.withBench((bench) => work(opener(launch, session, bench))),
    );
  } catch (error) {
    const failure = failureOf(error);
    throw failure?.place && isScratch(failure.place.file) ? new Failure(failure.failureClass, failure.reason) : error;
  }
}
