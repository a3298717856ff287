import { isDeepStrictEqual } from 'node:util';
import type { Gesture } from '../../engine/designer/gestures/gesture';
import type { Done } from '../../webview/messages';

/**
 * The text in a box that has not been left yet. VS Code's own buttons take no focus, so a page does not hear of a click
 * that executes or closes it. The typing becomes one edit, whether the page asks for that first or the client does.
 */
export class HeldTyping {
  private held?: { readonly gesture: Gesture; readonly version: number; done?: Promise<Done> };
  private latest?: Promise<unknown>;

  constructor(private readonly apply: (gesture: Gesture, version: number) => Promise<Done>) {}

  hold(gesture: Gesture | null, version: number): void {
    this.held = gesture ? { gesture, version } : undefined;
  }

  perform(gesture: Gesture, version: number): Promise<Done> {
    const same = isDeepStrictEqual(this.held?.gesture, gesture) ? this.held : undefined;
    const done = same?.done ?? this.apply(gesture, version);
    if (same) {
      this.held = undefined;
      this.latest = done;
    }
    return done;
  }

  /** Ends once all that has been typed is in the text, or has been refused. */
  async settle(): Promise<Done> {
    await Promise.allSettled([this.latest]);
    const { held } = this;
    return held && !held.done ? (held.done = this.apply(held.gesture, held.version)) : {};
  }
}
