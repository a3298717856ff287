import { Failure } from '../../algebra/failure';
import type { VariableDeclaration } from '../../algebra/program';
import { converted, literal, type Scalar } from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import { bindExpression, bindStored } from '../../expressions/bind';
import type { ObjectFile } from '../../project/object-files';
import { bindTypedIn, type Setting } from '../../project/typed-in';
import type { Typed } from '../../project/unit';
import type { Frame } from '../../runtime/frame';
import type { Session } from '../../runtime/session';
import { findNamed } from '../../syntax/names';
import type { Place } from '../../syntax/place';
import { settingIn } from './breakpoints';
import { shownAs, type Call, type Group, type Shown } from './inspection';

/** A job, workflow, dataflow or function that is running, and the place that it has reached. */
export class ObjectCall implements Call {
  constructor(
    readonly frame: Frame,
    readonly place: Place,
    private readonly session: Session,
    /** Why its variables cannot be set just now, if they cannot. */
    private readonly obstacle: () => string | undefined,
  ) {}

  get name(): string {
    return this.frame.object.name;
  }

  get setting(): Setting {
    return settingIn(this.session.launch.project, this.object, this.frame.job);
  }

  groups(): Group[] {
    const { frame, object } = this;
    const own = object === frame.job ? [] : this.variablesOf(object);
    const globals = frame.job ? this.variablesOf(frame.job).filter(({ name }) => !findNamed(own, name)) : [];
    const substitutions = frame.environment.substitutionNames.map((name) => ({ name, type: VARCHAR }));
    const groups: [string, readonly Typed[]][] = [
      ['Variables', own.filter(({ direction }) => !direction)],
      ['Parameters', own.filter(({ direction }) => direction)],
      ['Globals', globals],
      ['Substitution Parameters', substitutions],
    ];
    return groups
      .filter(([, variables]) => variables.length > 0)
      .map(([name, variables]) => ({
        name,
        members: () => Promise.resolve(variables.map((variable) => this.shown(variable))),
        set: variables === substitutions ? undefined : (wanted, typed) => this.set(findNamed(variables, wanted), typed),
      }));
  }

  async evaluate(expression: string): Promise<Shown> {
    const scalar = bindTypedIn(expression, this.setting, bindExpression);
    return shownAs(expression, await this.valueOf(scalar), scalar.type);
  }

  /** It changes nothing, and no breakpoint stops it. */
  valueOf(scalar: Scalar, label = ''): Promise<string | null> {
    const frame = this.frame.with({ watcher: undefined, bench: undefined, isInspecting: true });
    return this.session.evaluator.evaluate(scalar, frame, { ...this.place, label });
  }

  private get object(): ObjectFile {
    const { project } = this.session.launch;
    const { kind, name } = this.frame.object;
    return (kind === 'function' ? project.sources.find('function', name) : undefined) ?? project.runnable(name);
  }

  private variablesOf(object: ObjectFile): readonly VariableDeclaration[] {
    const { runnable, custom } = this.session.launch.project.compile(object, this.frame.job);
    return (runnable ?? custom)?.variables ?? [];
  }

  private shown({ name, type }: Typed): Shown {
    try {
      return shownAs(name, this.frame.valueOf(name), type);
    } catch (error) {
      if (error instanceof Failure) return { ...shownAs(name, null, type), value: '(no value)' };
      throw error;
    }
  }

  private async set(variable: Typed | undefined, typed: string): Promise<Shown> {
    const obstacle = this.obstacle();
    if (!variable || obstacle) throw new Failure('execution', obstacle ?? 'There is no such variable.');
    this.frame.assign(variable.name, await this.valueOf(this.meaningOf(typed.trim(), variable), variable.name));
    return this.shown(variable);
  }

  /** A value is taken back as it is shown, and a date or a text needs no quotes. Anything else is an expression. */
  private meaningOf(typed: string, { name, type }: Typed): Scalar {
    const asText = (text: string): Scalar => converted(literal(text, VARCHAR), type);
    if (/^'([^']|'')*'$/.test(typed)) return asText(typed.slice(1, -1).replaceAll("''", "'"));
    const isExpression = /['$(]|^null$/i.test(typed);
    // As an expression, 007 would be '7' and 2026-03-01 would be '2022'.
    if (type.kind === 'varchar' && !isExpression) return asText(typed);
    try {
      return bindTypedIn(typed, this.setting, (expression, scope) => bindStored(expression, type, name, scope));
    } catch (error) {
      if (isExpression) throw error;
      return asText(typed);
    }
  }
}
