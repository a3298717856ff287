import { BIGINT, DATE, DATETIME, DOUBLE, INT, MAX_PRECISION, VARCHAR, type Type } from '../../algebra/types';
import { collection, said, type Block } from './dsx';
import { withoutSecrets } from './secrets';

/** A job, a sequence or a shared container, as the Designer shows it. */
export interface Design {
  readonly name: string;
  readonly kind: 'parallel' | 'server' | 'sequence';
  readonly isContainer: boolean;
  readonly root: Block | undefined;
  readonly description: string;
  readonly stages: readonly Stage[];
  /** A container's links from and to the outside. */
  readonly inputs: readonly Link[];
  readonly outputs: readonly Link[];
}

export interface Stage {
  readonly name: string;
  readonly type: string;
  readonly block: Block;
  readonly inputs: Link[];
  /** Reject links come last. */
  readonly outputs: Link[];
}

/** Each end has a record, which is called a pin. */
export interface Link {
  readonly name: string;
  readonly columns: readonly Column[];
  from?: Stage;
  to?: Stage;
  readonly out?: Block;
  in?: Block;
}

export interface Column {
  readonly name: string;
  readonly type: Type;
  readonly isNullable: boolean;
  readonly isKey: boolean;
  readonly derivation: string;
  readonly block: Block;
}

const KINDS: Readonly<Record<string, Design['kind']>> = { '0': 'server', '2': 'sequence', '3': 'parallel' };

export function isReference({ in: pin }: Link): boolean {
  return said(pin, 'LinkType') === '2';
}

/** A Transformer's otherwise link has the key `Reject`, and is none. */
export function isReject({ in: pin, out }: Link): boolean {
  return said(out, 'ErrorPin') === '1' || (said(pin, 'LinkType') === '3' && said(out, 'Reject') !== '1');
}

export function designOf(job: Block): Design {
  const records = new Map(job.blocks.map((each) => [said(each, 'Identifier'), each]));
  const root = records.get('ROOT');
  const pinsOf = (block: Block, key: string): string[] =>
    said(block, key)
      .split('|')
      .filter((id) => id !== '' && records.has(id));
  const isView = (block: Block): boolean => said(block, 'OLEType') === 'CContainerView';
  const holders = job.blocks.filter(
    (each) => !isView(each) && each !== root && /Stage$|^CJS(?!Activity(In|Out)put)/.test(said(each, 'OLEType')),
  );
  const byPin = new Map<string, Link>();
  const linkAt = (id: string, isOutput: boolean): Link => {
    const own = records.get(id);
    const partner = said(own, 'Partner').split('|')[1] ?? '';
    const [out, into] = isOutput ? [own, records.get(partner)] : [records.get(partner), own];
    const [columns = []] = [out, into].map((pin) => collection(pin, 'Columns')).filter(({ length }) => length > 0);
    const link = byPin.get(id) ?? { name: said(own, 'Name'), columns: columns.map(columnOf), out, in: into };
    byPin.set(id, link).set(partner, link);
    return link;
  };
  const stages = holders.map((block): Stage => {
    const [inputs, outputs] = [
      pinsOf(block, 'InputPins').map((id) => linkAt(id, false)),
      pinsOf(block, 'OutputPins')
        .map((id) => linkAt(id, true))
        .sort((a, b) => Number(isReject(a)) - Number(isReject(b))),
    ];
    const ole = said(block, 'OLEType');
    const stage = {
      name: said(block, 'Name'),
      type: ole.startsWith('CJS') ? ole : said(block, 'StageType') || ole,
      block,
      inputs,
      outputs,
    };
    for (const link of inputs) link.to = stage;
    for (const link of outputs) link.from = stage;
    return stage;
  });
  const flat = stages.filter((stage) => !splice(stage, stages));
  const notes = job.blocks.map((each) => said(each, 'AnnotationText').trim());
  const isContainer = job.kind !== 'DSJOB';
  const isParallel = stages.some(({ type }) => /^Px|PX$/.test(type));
  return {
    name: said(job, 'Identifier'),
    kind: isContainer
      ? isParallel || said(root, 'ContainerType') === '3'
        ? 'parallel'
        : 'server'
      : (KINDS[said(root, 'JobType')] ?? (isParallel ? 'parallel' : 'server')),
    ...{ isContainer, root, stages: flat },
    description: [...new Set([said(root, 'Description'), said(root, 'FullDescription'), ...notes])]
      .filter(Boolean)
      .map(withoutSecrets)
      .join('\n\n'),
    inputs: flat.flatMap(({ inputs }) => inputs.filter(({ from }) => !from)),
    outputs: flat.flatMap(({ outputs }) => outputs.filter(({ to }) => !to)),
  };
}

/** A local container only hides stages. Its links go on inside under the same names, and are joined here. */
function splice(container: Stage, stages: readonly Stage[]): boolean {
  if (container.type !== 'CContainerStage' || said(container.block, 'IsLocal') !== '1') return false;
  const open = (name: string, side: 'inputs' | 'outputs'): Link | undefined =>
    stages
      .flatMap((each) => each[side])
      .find((link) => link.name === name && !(side === 'inputs' ? link.from : link.to));
  const pairs = [
    ...container.inputs.map((link) => [link, open(link.name, 'inputs')]),
    ...container.outputs.map((link) => [open(link.name, 'outputs'), link]),
  ];
  if (!pairs.every(([first, second]) => first && second)) return false;
  for (const [first, second] of pairs as [Link, Link][]) {
    second.to?.inputs.splice(second.to.inputs.indexOf(second), 1, first);
    Object.assign(first, { to: second.to, in: second.in });
  }
  return true;
}

export function columnOf(block: Block): Column {
  return {
    name: said(block, 'Name'),
    type: typeOf(block),
    isNullable: said(block, 'Nullable') !== '0',
    isKey: Number(said(block, 'KeyPosition')) > 0,
    derivation: said(block, 'Derivation').trim(),
    block,
  };
}

export function isPadded({ block }: Column): boolean {
  return /^(1|-8)$/.test(said(block, 'SqlType')) && Number(said(block, 'Precision')) > 1;
}

/** By ODBC's numbers. `ExtendedPrecision` makes a whole number unsigned. */
function typeOf(block: Block): Type {
  const sized = (key: string): number => Math.max(0, Math.trunc(Number(said(block, key))) || 0);
  const [precision, scale, isExtended] = [
    sized('Precision'),
    sized('Scale') || sized('ColScale'),
    said(block, 'ExtendedPrecision') === '1',
  ];
  switch (Number(said(block, 'SqlType'))) {
    case 5:
    case -6:
    case -7:
      return INT;
    case 4:
      return isExtended ? BIGINT : INT;
    case -5:
      return isExtended ? { kind: 'decimal', precision: 20, scale: 0 } : BIGINT;
    case 2:
    case 3:
      return precision > 0
        ? {
            kind: 'decimal',
            precision: Math.min(precision, MAX_PRECISION),
            scale: Math.min(scale, precision, MAX_PRECISION),
          }
        : { kind: 'decimal', precision: MAX_PRECISION, scale: 10 };
    case 6:
    case 7:
    case 8:
      return DOUBLE;
    case 9:
      return DATE;
    case 10:
      return { kind: 'time' };
    case 11:
      return DATETIME;
    case -2:
    case -3:
    case -4:
      return { kind: 'blob' };
    default:
      return precision > 0 ? { kind: 'varchar', length: precision } : VARCHAR;
  }
}
