import { and, same, text } from '../../algebra/build';
import { Failure } from '../../algebra/failure';
import { columnValue, converted, literal, type Scalar, type Value } from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import { bindCondition } from '../../expressions/bind';
import { stationsOf } from '../../planner/stations';
import type { ObjectFile } from '../../project/object-files';
import { tap, type Tap } from '../../project/taps';
import { bindTypedIn } from '../../project/typed-in';
import { FlowInputs } from '../../runtime/flow/inputs';
import type { Frame } from '../../runtime/frame';
import { Launched, type Launch } from '../../runtime/launch';
import { linkOf, previewing } from '../../runtime/preview';
import type { Session } from '../../runtime/session';
import { LinkRows, settingOn } from './link-rows';
import { Recording } from './recording';
import { RowSet } from './row-set';
import { Tracer } from './trace';
import type { Trace, Traces } from './types';

export interface TraceRequest {
  readonly dataflow: ObjectFile;
  readonly link: string;
  /** A condition, or the texts that the link's columns have. */
  readonly rows: string | readonly Value[];
  /** How many of the rows to trace, each by itself. */
  readonly limit: number;
  readonly onWarning?: (message: string) => void;
}

/** Traces rows outside a run. Like a preview, it changes nothing. */
export function traceRows(launch: Launch, request: TraceRequest): Promise<Traces> {
  const launched = new Launched(launch, request.dataflow);
  const { name } = linkOf(launched, request.link);
  return previewing(launch, launched, request.onWarning, (frame, session) =>
    traceIn({ ...request, link: name }, frame, session),
  );
}

function traceIn({ dataflow, link, rows, limit }: TraceRequest, frame: Frame, session: Session): Promise<Traces> {
  const { runnable, taps } = tap(session.launch.project.sources, dataflow, frame.job);
  const stations = stationsOf(taps);
  const station = stations.find((each) => each.tap?.name === link);
  if (!station?.tap) throw new Failure('execution', `${dataflow.name} has no step or output '${link}'.`);
  const condition =
    typeof rows === 'string'
      ? bindTypedIn(rows, settingOn(station.tap, station), bindCondition)
      : having(rows, station.tap);

  return session.withBench(async (bench) => {
    const place = { frame: frame.with({ bench }), session, bench };
    const recording = new Recording(runnable.flow, stations, new FlowInputs(place), place);
    await recording.through(station.pipeline);
    const hits = await LinkRows.at(station, recording)?.sift('The condition', false, (computation, site) => {
      computation.keep(condition, site, () => '');
      return text('');
    });
    const matching = hits
      ? await bench.connection.rows(`SELECT n, count(*) OVER () FROM ${hits} ORDER BY n LIMIT ${Math.max(1, limit)}`)
      : [];
    if (matching.length === 0 && recording.fault && !recording.of(station)?.isWhole) throw recording.fault.failure;
    const tracer = new Tracer(recording);
    const traces: Trace[] = [];
    for (const [row] of matching.slice(0, limit)) traces.push(await tracer.trace(station, RowSet.of(Number(row))));
    return { traces, count: Number(matching[0]?.[1] ?? 0) };
  });
}

/** A grid may have the operation before the columns. */
function having(values: readonly Value[], { rows: { columns, operation } }: Tap): Scalar {
  const shown = [operation, ...columns.map((column) => columnValue(column))].slice(-values.length);
  return and(...shown.map((value, at) => same(converted(value, VARCHAR), literal(values[at] ?? null, VARCHAR))));
}
