import type { Type } from '../../algebra/types';
import { keys, type Yaml } from '../../editor/yaml-text';
import { findNamed, nameKey, namesOf, sameName } from '../../syntax/names';
import type { Column, Design, Link, Stage } from './design';
import { said } from './dsx';
import { expressionOf, marked, stored, type Scope } from './expressions';
import { call, column, type Term } from './expressions/terms';
import { refuse, type Outcome } from './findings';
import type { Parameters, Shared } from './parameters';
import { Names } from './project-files';
import { property } from './properties';
import { withoutSecrets } from './secrets';

export type Step = Readonly<Record<string, Yaml | undefined>>;

export interface Field {
  readonly name: string;
  readonly type: Type;
  readonly isNullable: boolean;
}

/** A link of the dataflow that is being written. */
export interface Rows {
  readonly link: string;
  readonly columns: readonly Field[];
  /** Set where they are changes for a dimension, which have this key. */
  readonly changesBy?: string;
}

/** What a caller has to know of a job or a container. */
export interface Callable {
  readonly name: string;
  readonly design: Design;
  readonly signature: Parameters['signature'];
  /** A container's links, by their names in DataStage. */
  readonly ports?: ReadonlyMap<Link, string>;
}

export interface Context extends Shared {
  readonly design: Design;
  readonly parameters: Parameters;
  readonly outcome: Outcome;
  readonly callable: (name: string, isContainer: boolean) => Callable | undefined;
}

/** The columns that a stage's expressions can name. `link` is DataStage's name for theirs. */
export interface Visible {
  readonly link: string;
  readonly columns: readonly (Term & { readonly name: string })[];
}

/** One dataflow or container, while its stages are translated. */
export class Flow {
  readonly steps = new Map<string, Yaml>();
  /** Scripts that run before and after it. */
  readonly scripts = { before: [] as string[], after: [] as string[] };
  readonly names = new Names();
  private readonly rows = new Map<Link, Rows>();
  private stage?: Stage;

  constructor(readonly context: Context) {}

  begin(stage: Stage): void {
    this.stage = stage;
  }

  check(message: string): void {
    this.context.outcome.checks.add(`${this.stage?.name}: ${message}`);
  }

  /** Gives the step's name: by default the stage's. */
  add(step: Step, name = this.stage?.name ?? ''): string {
    const own = this.names.free(name);
    const description =
      name === this.stage?.name ? withoutSecrets(said(this.stage.block, 'Description')) || undefined : undefined;
    this.steps.set(own, keys({ ...step, description }));
    return own;
  }

  remove(step: string): void {
    this.steps.delete(step);
    this.names.release(step);
  }

  /** One more step for the stage. */
  addFor(what: string, step: Step): string {
    return this.add(step, `${this.stage?.name}_${what}`);
  }

  input(link: Link | undefined): Rows {
    return (link && this.rows.get(link)) ?? refuse('It lacks an input.');
  }

  has(link: Link): boolean {
    return this.rows.has(link);
  }

  give(link: Link, rows: Rows): void {
    this.rows.set(link, rows);
  }

  /** A name without its link is the first column that has it. */
  scope(visible: readonly Visible[], more?: (name: string) => Term | undefined, dialect?: Scope['dialect']): Scope {
    const { design, parameters, files } = this.context;
    const columnOf = (name: string): Term | undefined => {
      const qualified = visible.flatMap(
        ({ link, columns }) =>
          (nameKey(name).startsWith(`${nameKey(link)}.`) && findNamed(columns, name.slice(link.length + 1))) || [],
      );
      return qualified[0];
    };
    return {
      dialect: dialect ?? (design.kind === 'parallel' ? 'parallel' : 'basic'),
      isParallel: design.kind === 'parallel',
      resolve: (name) =>
        columnOf(name) ??
        more?.(name) ??
        parameters.resolve(name) ??
        findNamed(
          visible.flatMap(({ columns }) => columns),
          name,
        ),
      helper: (name, ...args) => call(name, files.helper(name), ...args),
      check: (message) => this.check(message),
    };
  }

  /** The link's columns with their expressions. With runtime column propagation, the other columns pass too. */
  mapped(
    link: Link,
    visible: readonly Visible[],
    more?: (name: string) => Term | undefined,
    derive?: (column: Column) => Term | undefined,
  ): Mapped[] {
    const scope = { ...this.scope(visible, more), isOnLink: true };
    const given = visible.flatMap(({ columns }) => columns);
    const own = link.columns.map((each): Mapped => {
      const { name, type, derivation } = each;
      const simply = (): Term =>
        stored(derive?.(each) ?? findNamed(given, name) ?? refuse('It has no derivation.'), type, scope);
      const isSimple =
        derivation === '' ||
        derive?.(each) !== undefined ||
        (sameName(derivation, name) && findNamed(given, name) && !more?.(name));
      return {
        ...(isSimple
          ? marked(derivation || name, simply, type)
          : expressionOf(derivation, { ...scope, target: type }, type)),
        name,
      };
    });
    const isPropagated =
      link.columns.length === 0 || [link.out, link.in].some((pin) => property(pin, 'RTColumnProp') === '1');
    const renamed = link.columns.map(({ derivation }) => nameKey(derivation.replace(/^[^.]*\./, '')));
    const others = isPropagated
      ? given.filter(
          (each) =>
            !findNamed(own, each.name) && findNamed(given, each.name) === each && !renamed.includes(nameKey(each.name)),
        )
      : [];
    return [...own, ...others];
  }

  /** Gives the link these rows, through a query if its columns are others. */
  mapOnto(link: Link, rows: Rows, mapped: readonly Mapped[], name?: string): void {
    const selection = selectionOf(mapped, rows.columns);
    const step = { type: 'query', from: rows.link, ...selection };
    const isSame = Object.values(selection).every((each) => each === undefined);
    this.give(link, {
      link: name === undefined ? (isSame ? rows.link : this.addFor(link.name, step)) : this.add(step, name),
      columns: fieldsOf(mapped),
    });
  }

  /** For a stage that keeps the columns of its input, which its outputs' derivations name by that link. */
  passOn(input: Link, outputs: readonly Link[], rows: Rows, derive?: (column: Column) => Term | undefined): void {
    for (const link of outputs)
      this.mapOnto(link, rows, this.mapped(link, [visibleAs(input.name, rows)], undefined, derive));
  }
}

export type Mapped = Term & { readonly name: string };

export function visibleAs(link: string, { columns }: Pick<Rows, 'columns'>, qualifier?: string): Visible {
  return { link, columns: columns.map((each) => ({ name: each.name, ...column(each, qualifier) })) };
}

export function fieldsOf(columns: readonly Field[]): Field[] {
  return columns.map(({ name, type, isNullable }) => ({ name, type, isNullable }));
}

const LONGEST_LIST = 95;

/** As short as it can be said: nothing, what is added, or all columns. */
export function selectionOf(mapped: readonly Mapped[], input?: readonly Field[]): Step {
  const isCopy = (each: Mapped): boolean => each.text === column(each).text;
  const written = (each: Mapped): readonly [string, Yaml] => [each.name, isCopy(each) ? '' : each.text];
  if (input?.length && namesOf(input).every((name, at) => mapped[at]?.name === name)) {
    const added = mapped.filter((each) => !isCopy(each));
    return { add: added.length > 0 ? new Map(added.map(written)) : undefined };
  }
  const texts = mapped.map(({ text }) => text);
  const isListed = mapped.every((each) => each.text.replace(/^[\p{L}\d_]+\./u, '') === column(each).text);
  return { select: isListed && texts.join(', ').length <= LONGEST_LIST ? texts : new Map(mapped.map(written)) };
}

export function fieldOf({ columns }: Rows, name: string): Field {
  return findNamed(columns, name) ?? refuse(`Its input has no column ${name}.`);
}

/** What a step calls the rows of a link. */
export function qualifierOf({ link }: Rows): string {
  return link.replace(/.*\./, '');
}
