import type { DebugProtocol } from '@vscode/debugprotocol';
import { Failure } from '../../engine/algebra/failure';
import { writtenName } from '../../engine/syntax/expression-parser';
import type { Call, Group, Shown } from '../../engine/tools/debug/inspection';

/** What the editor knows by a number, for as long as its thread stays stopped. */
class Handles<T> {
  private last = 0;
  private readonly things = new Map<number, { thread: number; thing: T }>();

  add(thread: number, thing: T): number {
    this.things.set(++this.last, { thread, thing });
    return this.last;
  }

  get(handle: number): { thread: number; thing: T } {
    const found = this.things.get(handle);
    if (!found) throw new Failure('execution', 'The run has moved on.');
    return found;
  }

  forget(thread: number): void {
    for (const [handle, each] of this.things) if (each.thread === thread) this.things.delete(handle);
  }
}

/** Answers the editor's questions about stopped threads. */
export class Inspector {
  readonly calls = new Handles<Call>();
  private readonly groups = new Handles<Group>();

  forget(thread: number): void {
    this.calls.forget(thread);
    this.groups.forget(thread);
  }

  scopes(frameId: number): DebugProtocol.Scope[] {
    const { thread, thing: call } = this.calls.get(frameId);
    return call.groups().map((group) => ({
      name: group.name,
      variablesReference: this.groups.add(thread, group),
      expensive: group.isSlow ?? false,
    }));
  }

  async variables(reference: number): Promise<DebugProtocol.Variable[]> {
    const { thread, thing: group } = this.groups.get(reference);
    const variableOf = ({ name, value, type, members }: Shown): DebugProtocol.Variable => ({
      name,
      value,
      type,
      variablesReference: members ? this.groups.add(thread, { name, members: () => Promise.resolve([...members]) }) : 0,
      evaluateName: group.name === 'Row' ? writtenName(name) : name.startsWith('$') ? name : undefined,
      presentationHint: group.set ? undefined : { attributes: ['readOnly'] },
    });
    return (await group.members()).map(variableOf);
  }

  async set({
    variablesReference,
    name,
    value: typed,
  }: DebugProtocol.SetVariableArguments): Promise<DebugProtocol.SetVariableResponse['body']> {
    const { set } = this.groups.get(variablesReference).thing;
    if (!set) throw new Failure('execution', `${name} cannot be changed. Only variables and parameters can.`);
    const { value, type } = await set(name, typed);
    return { value, type };
  }
}
