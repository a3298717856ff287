import type { Flow } from './dataflow';
import type { Site } from './relation';
import type { Scalar } from './scalar';
import type { Type } from './types';

export type RunnableKind = 'job' | 'workflow' | 'dataflow';

/** A compiled job, workflow or dataflow. */
export type Runnable = {
  readonly name: string;
  readonly file: string;
  /** Its parameters, then its variables. */
  readonly variables: readonly VariableDeclaration[];
} & (
  | { readonly kind: 'job' | 'workflow'; readonly steps: readonly JobStep[] }
  | { readonly kind: 'dataflow'; readonly flow: Flow }
);

export interface VariableDeclaration {
  readonly name: string;
  readonly type: Type;
  readonly isParameter: boolean;
  readonly initial?: Scalar;
  readonly site: Site;
}

export interface Assignment {
  readonly variable: string;
  /** It has the variable's type. */
  readonly value: Scalar;
  readonly site: Site;
}

export type JobStep =
  | { readonly kind: 'script'; readonly body: Command }
  | { readonly kind: 'run'; readonly name: string; readonly args: readonly Assignment[]; readonly site: Site };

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
  | { readonly kind: 'block'; readonly commands: readonly Command[] };
