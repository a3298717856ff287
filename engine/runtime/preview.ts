import type { Link } from '../algebra/dataflow';
import { Failure } from '../algebra/failure';
import { textBatches } from '../connectors/duckdb/result-text';
import type { ObjectFile } from '../project/object-files';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import type { Happening } from '../workspace/run-events';
import { selectRows } from './flow/select';
import type { Frame } from './frame';
import { Launched, type Launch } from './launch';
import { keepingSecrets } from './reports/secrets';
import type { RowsConsumer } from './rows';
import { Session } from './session';

export interface PreviewRequest {
  readonly dataflow: ObjectFile;
  /** `Step` or `Step.output`. */
  readonly link: string;
  readonly limit: number;
  readonly onWarning?: (message: string) => void;
}

/** Shows the first rows of a link. It changes nothing, reads only what feeds the link, and says whether there are more. */
export async function preview(launch: Launch, request: PreviewRequest, consume: RowsConsumer): Promise<boolean> {
  const launched = new Launched(launch, request.dataflow);
  const { relation } = linkOf(launched, request.link);
  return previewing(launch, launched, request.onWarning, async (frame, session) => {
    const result = await selectRows(relation, request.limit + 1, frame, session);
    await consume({ columns: relation.columns, batches: textBatches(result, request.limit) });
    return result.rowCount > request.limit;
  });
}

/** Does work in a session that changes nothing. Each warning is given once. */
export function looking<T>(
  launch: Launch,
  onWarning: PreviewRequest['onWarning'],
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const said = new Set<string>();
  const emit = (happening: Happening): void => {
    if (happening.kind !== 'warning' || said.has(happening.message)) return;
    said.add(happening.message);
    onWarning?.(happening.message);
  };
  return Session.use(launch, { emit }, work);
}

/** The same for one object. */
export function previewing<T>(
  launch: Launch,
  launched: Launched,
  onWarning: PreviewRequest['onWarning'],
  work: (frame: Frame, session: Session) => Promise<T>,
): Promise<T> {
  const looked = looking(launch, onWarning, async (session) => work(await frameOf(launched, session), session));
  return keepingSecrets(launched.settings.environment, looked);
}

export async function frameOf(launched: Launched, session: Session): Promise<Frame> {
  const frame = await launched.frame(session.evaluator);
  for (const message of launched.warnings(frame)) session.say('warning', frame, message);
  return frame;
}

export function linkOf({ runnable }: Launched, name: string): Link {
  if (runnable.kind !== 'dataflow')
    throw new Failure('execution', `${runnable.name} is a ${runnable.kind}. Only a dataflow's steps have rows.`);
  const { links } = runnable.flow;
  const link = findNamed(links, name);
  if (!link)
    throw new Failure(
      'execution',
      `${runnable.name} has no step or output '${name}'.${suggestion(name, namesOf(links))}`,
    );
  return link;
}
