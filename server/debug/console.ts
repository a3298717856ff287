import { describeEvent, type RunEvent } from '../../engine/workspace/run-events';

/** A run's event as a line of the debug console, if it is worth one. What the job prints is its standard output. */
export function consoleLine(event: RunEvent): { category: string; output: string } | undefined {
  if (event.kind === 'start' || event.kind === 'abort' || event.kind === 'run') return undefined;
  const category = event.kind === 'print' ? 'stdout' : event.kind === 'error' ? 'stderr' : 'console';
  return { category, output: `${event.kind === 'warning' ? 'warning: ' : ''}${describeEvent(event)}\n` };
}
