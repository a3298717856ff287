import * as vscode from 'vscode';
import { nameKey } from '../../engine/syntax/names';
import type { Position } from '../../engine/syntax/place';
import type { Activity, RunEvent, StepState } from '../../engine/workspace/run-events';
import type { Stamps } from '../../server/language/protocol';
import type { RunOverlay } from '../../webview/messages';
import { throttled } from '../throttled';

/** How one object fared in its latest run. */
export interface ObjectRun {
  readonly run: number;
  readonly isDiscarded: boolean;
  readonly configuration?: string;
  /** Those of the files as the run read them. */
  readonly stamps: Stamps;
  state: StepState;
  links: RunOverlay['links'];
  readonly steps: Record<string, StepState>;
  error?: { readonly message: string; readonly position?: Position };
}

/** What the runs of this window are doing or have done, for the diagrams. */
export class LiveRuns {
  private readonly byObject = new Map<string, ObjectRun>();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly changed = throttled(() => this.changes.fire(), 100);
  readonly onDidChange = this.changes.event;
  latest?: { readonly folder: string; readonly run: number };

  of(folder: string, object: string): ObjectRun | undefined {
    return this.byObject.get(keyOf(folder, object));
  }

  /** Gives the listener for one run. It has to be told the run's status last, even if its process has died. */
  follow(
    folder: string,
    stamps: Stamps,
    isDiscarded = false,
  ): (news: RunEvent | Activity | { readonly kind: 'gone'; readonly status: StepState }) => void {
    const own = new Set<ObjectRun>();
    let started: Pick<ObjectRun, 'run' | 'configuration'> = { run: 0 };
    return (news) => {
      const object = 'object' in news ? this.of(folder, news.object) : undefined;
      if (news.kind === 'run') {
        started = { run: news.run, configuration: news.configuration };
        if (!isDiscarded) this.latest = { folder, run: news.run };
      } else if (news.kind === 'start') {
        const running: ObjectRun = { ...started, isDiscarded, stamps, state: 'running', links: [], steps: {} };
        if (object) own.delete(object);
        own.add(running);
        this.byObject.set(keyOf(folder, news.object), running);
      } else if (news.kind === 'gone') for (const each of own) end(each, news.status);
      else if (news.kind === 'error' || news.kind === 'caught') {
        for (const each of own)
          if (each.state !== 'succeeded' && (news.kind === 'error' || each.state === 'failed')) each.error ??= news;
      } else if (object && own.has(object)) note(object, news);
      this.changed();
    };
  }
}

function note(object: ObjectRun, news: RunEvent | Activity): void {
  if (news.kind === 'step') object.steps[news.address] = news.state;
  if ('links' in news && news.links) object.links = news.links;
  if (news.kind === 'finish' || news.kind === 'abort') object.state = news.kind === 'finish' ? 'succeeded' : 'failed';
}

function end(object: ObjectRun, status: StepState): void {
  const isCancelled = status === 'cancelled' && object.state === 'failed' && !object.error;
  if (object.state === 'running' || isCancelled) object.state = status;
  for (const [address, state] of Object.entries(object.steps)) if (state === 'running') object.steps[address] = status;
}

function keyOf(folder: string, object: string): string {
  return `${folder} ${nameKey(object)}`;
}
