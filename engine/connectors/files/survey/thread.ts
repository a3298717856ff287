import { parentPort, workerData } from 'node:worker_threads';
import { Surveyor, type Share } from './surveyor';

const share = workerData as Share;
parentPort?.postMessage([...new Surveyor(share.grammar, share.sprintCode).surveyShare(share)]);
