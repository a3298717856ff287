import type { Load } from '../algebra/dataflow';
import type { Relation, Transfer } from '../algebra/relation';
import { nodesOf } from '../algebra/traversal';
import { serverTranslationOf } from '../functions';
import { placeholder, sealed, selectFrom, slotOf, valueOf, type Block } from '../sql/servers/block';
import { decline, Declined, tried, type ServerDialect } from '../sql/servers/dialect';
import { ServerRelations, type Demand } from '../sql/servers/relations';
import { isIdle, rowInputsOf, together, usesOf, type Use } from './demands';
import { earlyFiltersOf, onlyCompares } from './early-filters';
import type { Root } from './layout';
import type { Errand, Host, Placement, PushedLoad, Pushing, Whereabouts } from './placement';
import { fetchedValue, isPortable, scanBlock, seriesBlock, transferBlock } from './scans';

/** Pushes each node to the server of its inputs, if that can compute it with the language's meaning. */
export function place(roots: readonly Root[], whereabouts: Whereabouts): Placement {
  return new Placer(roots, whereabouts).placement();
}

interface Placed {
  readonly host: Host;
  readonly block: Block;
  /** What the block needs to be done first. It is done only if something on the server reads the block. */
  readonly errand?: Errand;
  /** The same rows without that errand. */
  readonly direct?: Block;
}

const REASONS: Record<Exclude<Pushing, 'all'>, string> = {
  nothing: 'pushdown is off',
  comparisons: 'the server is trusted with nothing but comparisons',
};

class Placer {
  private readonly uses: Map<Relation, Use[]>;
  private readonly placed = new Map<Relation, Placed>();
  private readonly printers = new Map<Host, { readonly relations: ServerRelations; readonly dialect: ServerDialect }>();
  private readonly loads = new Map<Load, PushedLoad>();
  private readonly reasons = new Map<Relation | Load, string>();
  private readonly thinned = new Set<Relation>();
  private readonly verbatim = new Map<Relation, Errand>();

  constructor(
    private readonly roots: readonly Root[],
    private readonly whereabouts: Whereabouts,
  ) {
    this.uses = usesOf(roots, (node) => whereabouts.isComputed(node));
  }

  placement(): Placement {
    const { placed, uses, loads, reasons, thinned } = this;
    for (const node of uses.keys()) {
      const outcome = this.whereabouts.isComputed(node) ? undefined : tried(() => this.placeOf(node));
      if (outcome instanceof Declined) reasons.set(node, outcome.message);
      else if (outcome) placed.set(node, outcome);
    }
    for (const { load } of this.roots) {
      const outcome = load && tried(() => this.pushed(load));
      if (load && outcome instanceof Declined) reasons.set(load, outcome.message);
      else if (load && outcome && !(outcome instanceof Declined)) loads.set(load, outcome);
    }
    for (const node of [...placed.keys()].reverse()) this.dropNeedlessTransfer(node);
    const errands = [...uses.keys()].flatMap((node) => this.errandsFor(node));
    return { errands, loads, reasons, thinned, hosts: new Map([...placed].map(([node, { host }]) => [node, host])) };
  }

  private placeOf(node: Relation): Placed | undefined {
    const demand = together(this.uses.get(node) ?? []);
    if (node.kind === 'table' || node.kind === 'sql') {
      const source = this.whereabouts.sourceOf(node);
      if (source && source.from === undefined) this.verbatim.set(node, { kind: 'query', node, host: source.host });
      if (source?.from === undefined) return undefined;
      const { relations, dialect } = this.printerOf(source.host);
      return { host: source.host, block: scanBlock(node, source, demand.columns, relations.alias(), dialect) };
    }
    const { phases } = this.whereabouts;
    if (phases && (phases.kept.has(node) || phases.of(node) > 0)) {
      if (node.kind === 'transfer' || node.inputs.some((input) => this.placed.has(input)))
        decline("a target's rejects are found in DuckDB");
      return undefined;
    }
    if (node.kind === 'transfer') return this.transferred(node, demand);
    const inputs = rowInputsOf(node).map((input) => this.placed.get(input));
    const host = inputs.find((input) => input)?.host;
    if (!host) return undefined;
    if (rowInputsOf(node).some((input) => this.placed.get(input)?.host !== host && !isPortable(input))) {
      const places = new Set(inputs.map((input) => input?.host.name ?? 'DuckDB'));
      decline(`its inputs are in ${[...places].join(' and ')}. A data_transfer can bring them together`);
    }
    if (!isCopy(node, demand)) this.checkPushing(host);
    const blocks = rowInputsOf(node).map((input) => this.blockOn(host, input)) as [Block, ...Block[]];
    return this.shared(node, host, this.printerOf(host).relations.block(node, blocks, demand));
  }

  private blockOn(host: Host, node: Relation): Block {
    if (this.placed.has(node)) return this.readable(node);
    const { relations, dialect } = this.printerOf(host);
    if (node.kind === 'series') return seriesBlock(node, relations.alias(), dialect);
    const blocks = node.inputs.map((input) => this.blockOn(host, input)) as [Block, ...Block[]];
    return relations.block(node, blocks, together(this.uses.get(node) ?? []));
  }

  private pushingOf(host: Host): Pushing {
    const { pushing } = this.whereabouts;
    return pushing === 'all' && !host.dialect.computes ? 'comparisons' : pushing;
  }

  private checkPushing(host: Host): void {
    const pushing = this.pushingOf(host);
    if (pushing !== 'all') decline(REASONS[pushing]);
  }

  /** The block that a reader on the server is to use. */
  private readable(node: Relation): Block {
    const { block, host } = this.placed.get(node) as Placed;
    if (block.isUnsteady && this.isShared(node))
      decline(`its input is read more than once, and would need a scratch table in ${host.name}`);
    return block;
  }

  private isShared(node: Relation): boolean {
    return (this.uses.get(node)?.length ?? 0) > 1;
  }

  /** Rows that several read are kept in a scratch table, where one may be made. Otherwise each reader computes them. */
  private shared(node: Relation, host: Host, block: Block, isWanted = this.isShared(node) && !isCheap(block)): Placed {
    if (!isWanted || !this.whereabouts.canHold(host)) return { host, block };
    const { relations, dialect } = this.printerOf(host);
    const table = host.scratchName();
    let sql = '';
    const held = sealed(
      block,
      relations.alias(),
      dialect,
      (query) => ((sql = dialect.tables.hold(table, query)), table),
    );
    return {
      host,
      block: { ...held, isUnsteady: false, reads: [] },
      direct: block,
      errand: { kind: 'hold', node, host, table, sql },
    };
  }

  private transferred(node: Transfer, demand: Demand): Placed | undefined {
    const host = this.whereabouts.hostOf(node.datastore);
    if (!host) return undefined;
    this.checkPushing(host);
    const [input] = node.inputs;
    if (this.placed.get(input)?.host === host) return this.shared(node, host, this.readable(input), true);
    if (!this.whereabouts.canHold(host)) decline('a preview writes nothing');
    const columns = node.columns.filter((column) => demand.columns.has(column));
    const odd = columns.find(({ type }) => host.dialect.tables.columnType({ type }) === undefined);
    if (odd) decline(`${host.dialect.title} has no type for the column '${odd.name}'`);
    const table = host.scratchName();
    const block = transferBlock(table, columns, this.printerOf(host).relations.alias());
    return {
      host,
      block: demand.order ? block : { ...block, order: [], isNumbered: false },
      errand: { kind: 'transfer', node, host, table, columns },
    };
  }

  private dropNeedlessTransfer(node: Relation): void {
    if (
      this.placed.get(node)?.errand?.kind !== 'transfer' ||
      this.uses.get(node)?.some((use) => this.staysOnServer(use))
    )
      return;
    this.placed.delete(node);
    this.reasons.set(node, 'nothing that follows can run there');
  }

  private pushed(load: Load): PushedLoad | undefined {
    const host = this.placed.get(load.rows)?.host;
    if (!host || load.kind !== 'table') return undefined;
    if (this.whereabouts.hostOf(load.table.datastore) !== host)
      decline(`its table is not on the server of ${host.name}`);
    this.checkPushing(host);
    const { relations, dialect } = this.printerOf(host);
    const valuesIn = (block: Block): ReturnType<typeof valueOf>[] =>
      load.rows.columns.map((column) => valueOf(slotOf(block, column), dialect));
    const block = this.readable(load.rows);
    const [values, counted] = [valuesIn(block), relations.numbered(block)];
    const numbers = [...counted.order.map(({ slot }) => slot), ...valuesIn(counted)].map(({ sql }) => sql);
    return {
      host,
      reads: block.reads,
      select: (shape) => selectFrom(block, shape(values), true, dialect),
      numbered: selectFrom(counted, numbers, false, dialect),
    };
  }

  private staysOnServer({ reader }: Use): boolean {
    if (!('kind' in reader)) return reader.load !== undefined && this.loads.has(reader.load);
    return this.placed.has(reader) && this.placed.get(reader)?.errand?.kind !== 'transfer';
  }

  private errandsFor(node: Relation): Errand[] {
    const [placed, verbatim] = [this.placed.get(node), this.verbatim.get(node)];
    if (!placed) return verbatim ? [verbatim] : [];
    const all = this.uses.get(node) ?? [];
    const leaving = all.filter((use) => !this.staysOnServer(use));
    const errand = leaving.length < all.length ? placed.errand : undefined;
    const block = errand ? placed.block : (placed.direct ?? placed.block);
    return [
      ...(errand ? [errand] : []),
      ...(leaving.length > 0 ? [this.fetch(node, placed.host, block, together(leaving))] : []),
    ];
  }

  private fetch(node: Relation, host: Host, whole: Block, demand: Demand): Errand {
    const { relations, dialect } = this.printerOf(host);
    let block = this.pushingOf(host) === 'nothing' ? whole : this.filteredEarly(node, host, whole);
    const head = this.headOf(node);
    if (head !== undefined) block = { ...relations.open(block), limit: String(head), isClosed: true };
    const fields = node.columns
      .filter((column) => demand.columns.has(column))
      .map((column) => ({ column, slot: slotOf(block, column) }));
    // A first field that is never empty keeps a reader from skipping a line, or taking its start for a byte-order mark.
    const values = [placeholder(block), ...fields.map(({ slot }, at) => `${fetchedValue(slot)} AS c${at}`)];
    return {
      kind: 'fetch',
      node,
      host,
      sql: selectFrom(block, values, demand.order, dialect),
      fields: fields.map(({ column, slot }) => ({ column, reading: slot.reading })),
      isPlain: isCheap(block),
      head,
    };
  }

  private filteredEarly(node: Relation, host: Host, whole: Block): Block {
    const { relations } = this.printerOf(host);
    let block = whole;
    for (const { condition, thinned } of earlyFiltersOf(node, this.uses)) {
      if (this.pushingOf(host) !== 'all' && !onlyCompares(condition)) continue;
      const open = relations.open(block, [condition]);
      const exact = tried(() => relations.scalars(open).term(condition));
      const test = exact instanceof Declined ? tried(() => relations.scalars(open).hint(condition)) : exact;
      if (test instanceof Declined) continue;
      block = { ...open, where: [...open.where, test] };
      for (const each of thinned) this.thinned.add(each);
    }
    return block;
  }

  /** How many of the node's rows are enough, if not all are needed. */
  private headOf(node: Relation): number | undefined {
    const { heads } = this.whereabouts;
    const scan = heads && nodesOf([node]).find((each) => heads.has(each));
    if (scan) return heads.get(scan);
    const passed = [node];
    for (let [only, other] = this.uses.get(node) ?? []; only && !other && 'kind' in only.reader;) {
      const { reader } = only;
      if (reader.kind === 'limit' && reader.count.kind === 'literal' && /^\d+$/.test(reader.count.value ?? '')) {
        for (const each of passed) this.thinned.add(each);
        return Number(reader.count.value);
      }
      if (reader.kind !== 'projection') break;
      passed.push(reader);
      [only, other] = this.uses.get(reader) ?? [];
    }
    return undefined;
  }

  private printerOf(host: Host): { readonly relations: ServerRelations; readonly dialect: ServerDialect } {
    let printer = this.printers.get(host);
    if (!printer) {
      const dialect = this.whereabouts.pushing === 'comparisons' ? infallible(host.dialect) : host.dialect;
      const context = {
        dialect,
        translation: serverTranslationOf,
        valueOf: this.whereabouts.valueOf.bind(this.whereabouts),
      };
      this.printers.set(host, (printer = { relations: new ServerRelations(context), dialect }));
    }
    return printer;
  }
}

function isCheap({ aliases, where, isClosed, slots, from }: Block): boolean {
  const isComputed = [...slots.values()].some((slot) => slot.isComputed && slot.value === undefined);
  return aliases.length === 1 && where.length === 0 && !isClosed && !isComputed && !from.startsWith('(');
}

/** Whether it only passes columns on. */
function isCopy(node: Relation, demand: Demand): boolean {
  if (node.kind !== 'projection') return isIdle(node, demand);
  return node.mappings.every(({ column, value }) => value.kind === 'column' || !demand.columns.has(column));
}

/** The dialect without its checks, and without the comparisons that a column's own collation may refuse. */
function infallible(dialect: ServerDialect): ServerDialect {
  return {
    ...dialect,
    unless: () => decline('it could fail'),
    storedType(column, wanted) {
      const stored = dialect.storedType(column, wanted);
      return stored && { ...stored, kin: undefined };
    },
  };
}
