import type { ReactNode } from 'react';
import type { RunOverlay } from '../../messages';
import { Notice } from '../../shared/widgets';
import { useDesk } from '../desk';
import { ComparisonBanner } from './comparison';

const VERBS = {
  running: 'is running',
  cancelled: 'was cancelled',
  skipped: '',
  succeeded: 'succeeded',
  failed: 'failed',
};

export function Banners(): ReactNode {
  const { diagram, run, comparison } = useDesk();
  return (
    <>
      {!diagram.isWellFormed && <Notice severity="warning">The YAML is broken. This is what can be read of it.</Notice>}
      {comparison && <ComparisonBanner {...comparison} />}
      {run && <Notice severity={run.state === 'failed' && !run.isStale ? 'error' : 'info'}>{sentenceOf(run)}</Notice>}
    </>
  );
}

function sentenceOf({ run, isDiscarded, configuration, state, stoppedAt, isStale, error }: RunOverlay): string {
  const setting = configuration ? ` with ${configuration}` : '';
  const subject = isDiscarded ? `A filtered run${setting}, which keeps nothing,` : `Run ${run}${setting}`;
  const verb = stoppedAt ? `has stopped at ${stoppedAt}` : VERBS[state];
  return `${subject} ${verb}${isStale ? ', before the latest edit.' : error ? `: ${error.message}` : '.'}`;
}
