import type { YamlNode } from '../syntax/yaml-tree';
import type { Flow } from './dataflow';
import type { ErrorClass } from './failure';
import type { Site } from './relation';
import type { Scalar } from './scalar';
import type { Type } from './types';

export type RunnableKind = 'job' | 'workflow' | 'dataflow';

/** How deep objects may run each other, and functions call each other. */
export const MAX_DEPTH = 100;
/** How often the loops of a custom function may go round in one call. */
export const MAX_ROUNDS = 100_000;

/** A compiled job, workflow or dataflow. */
export type Runnable = {
  readonly name: string;
  readonly file: string;
  /** Its parameters, then its variables. */
  readonly variables: readonly VariableDeclaration[];
  readonly runOnce: boolean;
} & (Sequence | { readonly kind: 'dataflow'; readonly flow: Flow });

export interface Sequence {
  readonly kind: 'job' | 'workflow';
  readonly steps: readonly JobStep[];
  readonly recoverAsUnit?: boolean;
  readonly continuous?: { readonly until: Condition; readonly pauseSeconds: number };
  readonly maxParallel?: number;
}

export interface CustomFunction {
  readonly name: string;
  /** Its parameters, then its variables. */
  readonly variables: readonly VariableDeclaration[];
  readonly returns: Type;
  readonly body: Command;
  readonly site: Site;
}

export interface VariableDeclaration {
  readonly name: string;
  readonly type: Type;
  /** Left out for a variable that is no parameter. */
  readonly direction?: Direction;
  readonly initial?: Scalar;
  readonly site: Site;
}

export type Direction = 'in' | 'out' | 'inout';

export interface Condition {
  readonly condition: Scalar;
  readonly site: Site;
}

export interface Assignment {
  readonly variable: string;
  /** It has the variable's type. */
  readonly value: Scalar;
  readonly site: Site;
}

export type JobStep = JobStepAction & { readonly site: Site; readonly bypass?: Condition; readonly written: Written };

export type JobStepAction =
  | { readonly kind: 'script'; readonly body: Command }
  | RunStep
  | { readonly kind: 'steps' | 'parallel'; readonly steps: readonly JobStep[] }
  | {
      readonly kind: 'if';
      readonly test: Condition;
      readonly then: readonly JobStep[];
      readonly otherwise: readonly JobStep[];
    }
  | { readonly kind: 'while'; readonly test: Condition; readonly steps: readonly JobStep[] }
  | TryStep;

/** A step as its file has it, by which a recovery tells whether it has changed. */
export interface Written {
  /** Such as `/2/then/0`. */
  readonly address: string;
  readonly node: YamlNode;
  /** The files of the objects that it names. */
  readonly uses: readonly string[];
}

export interface RunStep {
  readonly kind: 'run';
  readonly name: string;
  readonly args: readonly Assignment[];
  /** For each parameter that gives a value back: the caller's variable, and a value that reads the callee's. */
  readonly results: readonly Assignment[];
}

export interface TryStep {
  readonly kind: 'try';
  readonly steps: readonly JobStep[];
  readonly catches: readonly Catch<readonly JobStep[]>[];
  readonly finally: readonly JobStep[];
}

export interface Catch<T> {
  /** None stands for all. */
  readonly errors: readonly ErrorClass[];
  readonly handler: T;
}

/** A typed statement of a script. */
export type Command =
  | ({ readonly kind: 'assign' } & Assignment)
  | { readonly kind: 'call'; readonly call: Scalar; readonly site: Site }
  | {
      readonly kind: 'if';
      readonly condition: Scalar;
      readonly then: Command;
      readonly otherwise?: Command;
      readonly site: Site;
    }
  | { readonly kind: 'while'; readonly condition: Scalar; readonly body: Command; readonly site: Site }
  | { readonly kind: 'try'; readonly body: Command; readonly catches: readonly Catch<Command>[] }
  | { readonly kind: 'return'; readonly value: Scalar; readonly site: Site }
  | { readonly kind: 'block'; readonly commands: readonly Command[] };

/** These steps and all that are inside them. */
export function stepsIn(steps: readonly JobStep[]): JobStep[] {
  return steps.flatMap((step) => {
    const handlers = step.kind === 'try' ? [...step.catches.flatMap(({ handler }) => handler), ...step.finally] : [];
    return [
      step,
      ...stepsIn(
        step.kind === 'if' ? [...step.then, ...step.otherwise] : 'steps' in step ? [...step.steps, ...handlers] : [],
      ),
    ];
  });
}

/** The command and all that are inside it. */
export function commandsIn(command: Command | undefined): Command[] {
  if (!command) return [];
  switch (command.kind) {
    case 'if':
      return [command, ...commandsIn(command.then), ...commandsIn(command.otherwise)];
    case 'while':
      return [command, ...commandsIn(command.body)];
    case 'try':
      return [command, ...commandsIn(command.body), ...command.catches.flatMap(({ handler }) => commandsIn(handler))];
    case 'block':
      return [command, ...command.commands.flatMap(commandsIn)];
    default:
      return [command];
  }
}

/** Every expression that the command, or one inside it, evaluates. */
export function scalarsIn(command: Command | undefined): Scalar[] {
  return commandsIn(command).flatMap((each) =>
    'value' in each ? [each.value] : 'call' in each ? [each.call] : 'condition' in each ? [each.condition] : [],
  );
}
