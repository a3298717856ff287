import type { HistoryCalls } from '../../engine/workspace/run-detail';
import { clientOf, showPage } from '../shared/page';
import { Dashboard } from './dashboard';

const calls = clientOf<HistoryCalls>();

showPage(() => <Dashboard calls={calls} />);
