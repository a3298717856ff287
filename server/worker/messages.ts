import { failureOf } from '../../engine/algebra/failure';
import type { Project } from '../../engine/project/project';
import { isScratch } from '../../engine/tools/view-data/subject';
import type { FromWorker, Refusal } from './protocol';

let lastSent = Promise.resolve();

export function send(message: FromWorker): void {
  lastSent = new Promise((resolve) => process.send?.(message, () => resolve()));
}

export function allSent(): Promise<void> {
  return lastSent;
}

export function refusalOf(error: unknown, project: Project | undefined): Refusal {
  const failure = failureOf(error);
  if (!failure) return { kind: 'refusal', message: `Rowline has a fault: ${String(error)}` };
  const { place, message, reason, failureClass } = failure;
  if (place && isScratch(place.file)) return { kind: 'refusal', message: reason, failureClass };
  return { kind: 'refusal', message, failureClass, position: place && project?.positionOf(place) };
}
