import type { ScorecardCalls } from '../../engine/tools/quality/types';
import { clientOf, showPage } from '../shared/page';
import { Scorecards } from './scorecards';

const calls = clientOf<ScorecardCalls>();

showPage<{ first: string }>(({ first }) => <Scorecards calls={calls} first={first} />);
