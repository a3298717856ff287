import { DebugSession, Event, Response } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { Failure, failureOf } from '../../engine/algebra/failure';
import { Turns } from '../../engine/connectors/turns';
import { Conversation } from './conversation';

/** These must get through while a slow question is being answered. */
const URGENT = ['pause', 'threads', 'terminate', 'disconnect'];

/** Carries the Debug Adapter Protocol. Requests are answered in their order, so none sees a run that has moved on. */
export class Adapter extends DebugSession {
  private readonly conversation: Conversation;
  private readonly turns = new Turns();
  /** Events wait for the response to the request that has caused them. */
  private held?: Event[];

  constructor(secrets: readonly (readonly [string, string])[]) {
    super();
    this.conversation = new Conversation(secrets, (name, body) => {
      const event = new Event(name, body);
      if (this.held) this.held.push(event);
      else this.sendEvent(event);
    });
  }

  /** The run is cancelled first, and cleans up after itself. */
  override shutdown(): void {
    void this.conversation.end().then(() => process.stdout.write('', () => process.exit()));
  }

  protected override dispatchRequest(request: DebugProtocol.Request): void {
    const answer = (): Promise<void> => this.answer(request);
    void (URGENT.includes(request.command) ? answer() : this.turns.take(answer));
  }

  private async answer(request: DebugProtocol.Request): Promise<void> {
    const { command } = request;
    const response: DebugProtocol.Response = new Response(request);
    let caused: Event[] = [];
    try {
      const handler = this.conversation.handlerOf(command);
      if (!handler) throw new Failure('execution', `Rowline does not know the request '${command}'.`);
      this.held = caused = [];
      const body: unknown = handler((request.arguments ?? {}) as never);
      this.held = undefined;
      response.body = await body;
    } catch (error) {
      this.held = undefined;
      const message = failureOf(error)?.message ?? `Rowline has a fault: ${String(error)}`;
      // As a variable, the message may have braces. A name that begins with _ would declare it free of user data.
      const problem = { id: 1, format: '{message}', variables: { message }, showUser: command === 'launch' };
      Object.assign(response, { success: false, message, body: { error: problem } });
    }
    this.sendResponse(response);
    for (const event of caused) this.sendEvent(event);
    if (command === 'disconnect') this.shutdown();
  }
}
