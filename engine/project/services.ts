import type { FileLoad, Flow } from '../algebra/dataflow';
import type { FileScan } from '../algebra/relation';
import { nodesOf } from '../algebra/traversal';
import { counted } from '../syntax/counted';
import { isError } from '../syntax/diagnostics';
import { compile } from './compile';
import type { ObjectFile } from './object-files';
import type { Unit } from './unit';

export interface Service {
  readonly name: string;
  readonly description?: string;
  readonly dataflow: ObjectFile;
  readonly flow: Flow;
  readonly request: FileScan;
  readonly reply: FileLoad;
}

export function bindService(unit: Unit): Service | undefined {
  const { sources, object } = unit;
  const options = sources.definition('service', object).value;
  const dataflow = options && unit.find('runnable', options.run);
  if (!options || !dataflow) return undefined;
  const refuse = (message: string): undefined => void unit.report('bad-value', options.run.span, message);
  if (dataflow.kind !== 'dataflow')
    return refuse(`${dataflow.name} is a ${dataflow.kind}, and a service runs a dataflow.`);
  const { runnable, unit: own } = compile(sources, dataflow);
  if (runnable?.kind !== 'dataflow' || own.diagnostics.some(isError)) return undefined;
  const { flow } = runnable;
  const requests = nodesOf(flow.links.map(({ relation }) => relation))
    .filter((node) => node.kind === 'file')
    .filter(({ isMessage }) => isMessage);
  const replies = flow.loads.filter((load) => load.kind === 'file').filter(({ isReply }) => isReply);
  const [[request], [reply]] = [requests, replies];
  if (request && reply && requests.length + replies.length === 2)
    return { name: object.name, description: options.description, dataflow, flow, request, reply };
  return refuse(
    `A service needs one source and one target with a 'message'. ${dataflow.name} has ${counted(requests.length, 'such source')} and ${counted(replies.length, 'such target')}.`,
  );
}
