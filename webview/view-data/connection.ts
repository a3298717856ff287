import type { DataCalls } from '../messages';
import { clientOf } from '../shared/page';

export const client = clientOf<DataCalls>();
