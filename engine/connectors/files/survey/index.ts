import { once } from 'node:events';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { stopIfCancelled, type Supervision } from '../../duckdb/connection';
import type { Grammar } from './grammar';
import { Surveyor, type Findings, type LineEnd, type Share, type Stretch } from './surveyor';

export interface Survey {
  readonly rows: number;
  readonly lineEnd: LineEnd;
  readonly hasByteOrderMark: boolean;
  readonly hasQuotes: boolean;
  readonly hasQuotedLineEnds: boolean;
  readonly doubtful: ReadonlySet<number>;
}

const STRETCH_BYTES = 4_000_000;
/** A thread takes about as long to start as this many bytes take to survey, or four times as many with a sprinter. */
const BYTES_PER_THREAD = 32_000_000;
/** With fewer, assembling its code takes longer than it saves. */
const STRETCHES_FOR_A_SPRINTER = 8;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

/** What the files' rows are like, or undefined where one is odd. Stretches are surveyed side by side on all cores. */
export async function surveyFiles(
  paths: readonly string[],
  grammar: Grammar,
  hasHeader: boolean,
  supervision: Supervision,
  stretchBytes = STRETCH_BYTES,
): Promise<Survey | undefined> {
  const bytes = paths.reduce((sum, path) => sum + statSync(path).size, 0);
  const isWorthIt = grammar.shapes && bytes >= STRETCHES_FOR_A_SPRINTER * stretchBytes;
  const sprintCode = isWorthIt ? (await import('./sprint-code')).SPRINT_CODE : undefined;
  const surveyor = new Surveyor(grammar, sprintCode);
  const headers = paths.map((path) => {
    const start = startOfText(path);
    return surveyor.survey({ path, start, end: hasHeader ? start + 1 : start, startsAtRow: true });
  });
  if (headers.some(({ isOdd }) => isOdd)) return undefined;
  const stretches = paths.flatMap((path, at) => stretchesOf(path, headers[at]?.stop ?? 0, stretchBytes));
  const guesses = await surveyAll({ grammar, sprintCode, stretches }, surveyor, supervision);

  const all: Findings[] = [];
  for (const [at, stretch] of stretches.entries()) {
    // A guess was right if its first row starts where the stretch before it stopped.
    const start = stretch.startsAtRow ? stretch.start : (all.at(-1)?.stop ?? 0);
    const guess = guesses.get(at);
    const findings = guess?.begin === start ? guess : surveyor.survey({ ...stretch, start, startsAtRow: true });
    if (findings.isOdd) return undefined;
    all.push(findings);
  }
  const [lineEnd = '\n', another] = new Set([...headers, ...all].flatMap((findings) => findings.lineEnd ?? []));
  if (another) return undefined;
  return {
    rows: all.reduce((sum, { rows }) => sum + rows, 0),
    lineEnd,
    hasByteOrderMark: headers.some(({ begin }) => begin > 0),
    hasQuotes: [...headers, ...all].some(({ hasQuotes }) => hasQuotes),
    hasQuotedLineEnds: [...headers, ...all].some(({ hasQuotedLineEnds }) => hasQuotedLineEnds),
    doubtful: new Set(all.flatMap(({ doubtful }) => [...doubtful])),
  };
}

function startOfText(path: string): number {
  const start = Buffer.alloc(BYTE_ORDER_MARK.length);
  const file = openSync(path, 'r');
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return start.equals(BYTE_ORDER_MARK) ? start.length : 0;
}

function stretchesOf(path: string, first: number, bytes: number): Stretch[] {
  const { size } = statSync(path);
  return Array.from({ length: Math.ceil((size - first) / bytes) }, (_, at) => {
    const start = first + at * bytes;
    return { path, start, end: Math.min(size, start + bytes), startsAtRow: at === 0 };
  });
}

/** Each thread, this one too, takes the next stretch that is free until none is left. */
async function surveyAll(
  share: Omit<Share, 'taken'>,
  own: Surveyor,
  supervision: Supervision,
): Promise<Map<number, Findings>> {
  const { stretches, sprintCode } = share;
  const bytes = stretches.reduce((sum, { start, end }) => sum + end - start, 0);
  const count = Math.min(availableParallelism() - 1, Math.floor(bytes / (sprintCode ? 4 : 1) / BYTES_PER_THREAD));
  const workerData: Share = { ...share, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const threads = Array.from({ length: count }, () => new Worker(join(__dirname, 'survey-thread.js'), { workerData }));
  const surveyOwn = async (): Promise<[number, Findings][]> => {
    const done: [number, Findings][] = [];
    for (const entry of own.surveyShare(workerData)) {
      done.push(entry);
      supervision.onProgress?.(entry[0] / stretches.length);
      await nextTurn();
      stopIfCancelled(supervision);
    }
    return done;
  };
  try {
    const others = threads.map(async (thread) => (await once(thread, 'message'))[0] as [number, Findings][]);
    return new Map((await Promise.all([...others, surveyOwn()])).flat());
  } finally {
    for (const thread of threads) void thread.terminate();
  }
}
