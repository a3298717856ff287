import type { Yaml } from '../../../editor/yaml-text';
import { findNamed } from '../../../syntax/names';
import { isPadded, type Link, type Stage } from '../design';
import { said } from '../dsx';
import { converted } from '../expressions/terms';
import { attempt, refuse } from '../findings';
import { fieldsOf, type Flow } from '../flow';
import { Names, typed } from '../project-files';
import { originalOf, property, unaskedOf } from '../properties';
import { connector, hashedFile } from './databases';
import { dimension } from './dimension';
import { dataSet, readFile, writeFile } from './files';
import { columnGenerator, rowGenerator, surrogateKey } from './generators';
import { changeCapture, funnel, join, merge } from './joins';
import { lookup } from './lookups';
import { peek, removeDuplicates, sort, sortOnLink } from './order';
import { aggregator, modify, pivot } from './shapes';
import { copy, filter, switchStage, transformer } from './transformer';

type Translator = (stage: Stage, flow: Flow) => void;

const sequentialFile: Translator = (stage, flow) => (stage.inputs.length > 0 ? writeFile : readFile)(stage, flow);

const TRANSLATORS = new Map<string, Translator>(
  Object.entries({
    ...{
      PxSequentialFile: sequentialFile,
      CSeqFileStage: sequentialFile,
      PxDataSet: dataSet,
      CHashedFileStage: hashedFile,
    },
    ...{ CTransformerStage: transformer, PxCopy: copy, PxFilter: filter, PxSwitch: switchStage, PxModify: modify },
    ...{
      PxLookup: lookup,
      PxJoin: join,
      PxMerge: merge,
      PxFunnel: funnel,
      CCollector: funnel,
      PxChangeCapture: changeCapture,
      PxSCD: dimension,
    },
    ...{ PxAggregator: aggregator, AGGREGATOR: aggregator, PxPivot: pivot, PivotPX: pivot, Pivot: pivot },
    ...{ PxSort: sort, PxRemDup: removeDuplicates, PxPeek: peek, CContainerStage: container },
    ...{ PxRowGenerator: rowGenerator, PxColumnGenerator: columnGenerator, PxSurrogateKeyGenerator: surrogateKey },
  }),
);
const CONNECTOR = /^(Oracle|DB2|ODBC|JDBC|Teradata|Netezza|Greenplum|Hive|Snowflake|Redshift|DRS)Connector(PX)?$/i;
const CUSTOM_CODE = /Java|BASIC|External|Wrapped|Build|Custom/i;
/** Their results do not depend on the order of their inputs. */
const UNORDERED = [join, merge, funnel, aggregator, changeCapture, connector, sort];

/** Whether it stores rows, so that what it is given is written before what it gives is read. */
export function isPassive({ type }: Stage): boolean {
  return /^(CSeqFileStage|CHashedFileStage)$/.test(type);
}

/** A stage that cannot be translated leaves just one marked step. */
export function translateStage(stage: Stage, flow: Flow): void {
  const { name, type, inputs, outputs } = stage;
  const earlier = flow.steps.size;
  const given = inputs.flatMap((link) => (flow.has(link) ? flow.input(link).link : []));
  flow.begin(stage);
  const work = (): boolean => {
    const translate = CONNECTOR.test(type) ? connector : TRANSLATORS.get(type);
    if (!translate)
      refuse(
        CUSTOM_CODE.test(type)
          ? `A ${type} stage runs code of its own. Write that as steps or a function.`
          : `There is no translation for a ${type} stage.`,
      );
    for (const link of inputs) sortOnLink(link, flow, !UNORDERED.includes(translate));
    translate(stage, flow);
    for (const link of outputs) if (!flow.has(link)) refuse(`Its link ${link.name} is not understood.`);
    const unasked = [...new Set(unaskedOf(stage))];
    if (unasked.length > 0) flow.check(`These settings have no effect here: ${unasked.join(', ')}.`);
    if (outputs.some(({ columns }) => columns.some(isPadded)))
      flow.context.outcome.checks.add('Its Char columns are varchar now, and are not padded.');
    return true;
  };
  const isDone = attempt(work, (reason) => {
    for (const step of [...flow.steps.keys()].slice(earlier)) flow.remove(step);
    const names = new Names();
    const named = outputs.map((link) => ({ link, name: names.free(link.name) }));
    const declared = named.length > 0 ? new Map(named.map((each) => [each.name, typed(each.link.columns)])) : undefined;
    const step = flow.add({
      type: 'untranslated',
      from: given.length > 0 ? given : undefined,
      reason,
      outputs: declared,
      original: originalOf(stage),
    });
    for (const { link, name: output } of named)
      flow.give(link, { link: `${step}.${output}`, columns: fieldsOf(link.columns) });
    return false;
  });
  flow.context.outcome.stages.push({ name, type, isDone });
}

/** A link belongs to the container's link that its pin names, or else to the one of its own name, or to the only one. */
function container({ block, inputs, outputs }: Stage, flow: Flow): void {
  const used = said(block, 'ContainerName');
  const { name, design, signature, ports } =
    flow.context.callable(used, true) ?? refuse(`The export lacks the shared container ${used}.`);
  const portOf = (link: Link, pin: Link['in'], inner: readonly Link[]): Link =>
    findNamed(inner, property(pin, 'MappedPinName', 'MappedLink', 'ContainerLink') || link.name) ??
    (inner.length === 1 ? inner[0] : undefined) ??
    refuse(`It is not known which link of ${used} is ${link.name}.`);
  const values = signature.flatMap(({ name: own, variable, type }) => {
    const written = property(block, own);
    return written ? [[variable, converted(flow.context.parameters.expanded(written), type).text] as const] : [];
  });
  const fed = inputs.map((link): [string, Yaml] => [
    ports?.get(portOf(link, link.in, design.inputs)) ?? '',
    flow.input(link).link,
  ]);
  const step = flow.add({
    type: 'container',
    use: name,
    inputs: fed.length > 0 ? new Map(fed) : undefined,
    with: values.length > 0 ? new Map(values) : undefined,
  });
  for (const link of outputs) {
    const inner = portOf(link, link.out, design.outputs);
    flow.give(link, {
      link: `${step}.${ports?.get(inner)}`,
      columns: fieldsOf(inner.columns.length > 0 ? inner.columns : link.columns),
    });
  }
}
