import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Value } from '../../algebra/scalar';
import type { DataFile } from '../../connectors/files/connector';
import { matchesOf, pathIn } from '../../connectors/files/mask';
import type { Session } from '../session';
import { needed, type Effect } from './effect';

const LOOK_EVERY_MILLISECONDS = 1000;

async function entriesAt(written: string, { launch, goneFiles }: Session): Promise<DataFile[]> {
  return (await matchesOf(written, launch.folder)).filter(({ path }) => !goneFiles.has(path));
}

async function filesAt(written: string, session: Session): Promise<DataFile[]> {
  return (await entriesAt(written, session)).filter(({ path }) => fs.statSync(path).isFile());
}

/** It succeeds even without a file, since the run may have left out writing that. */
async function pretendToRemove([written]: readonly Value[], session: Session): Promise<Value> {
  for (const { path } of written ? await filesAt(written, session) : []) session.goneFiles.add(path);
  return '1';
}

function transfer(name: string, send: (from: string, to: string) => Promise<void>): Effect {
  return {
    changes: true,
    leavesRowline: true,
    async perform([source, target, overwrite], frame, session) {
      const [from, to] = [needed(source, 'The source'), needed(target, 'The target')];
      const { folder } = session.launch;
      const files = await filesAt(from, session);
      const destination = pathIn(folder, to);
      const isFolder =
        /[*?]/.test(from) ||
        files.length > 1 ||
        /[\\/]$/.test(to) ||
        fs.statSync(destination, { throwIfNoEntry: false })?.isDirectory();
      const pairs = files.map(
        ({ path }) => [path, isFolder ? join(destination, basename(path)) : destination] as const,
      );
      const taken = pairs.find(
        ([old, path], at) =>
          path === old ||
          pairs.findIndex((pair) => pair[1] === path) < at ||
          (overwrite !== '1' && fs.existsSync(path)),
      );
      if (files.length === 0 || taken) {
        const problem = taken
          ? `${isFolder ? `${basename(taken[1])} in ${to}` : to} is already there`
          : `there is no file ${from}`;
        session.say('warning', frame, `${name} did nothing, because ${problem}.`);
        return '0';
      }
      for (const [old, path] of pairs) {
        fs.mkdirSync(dirname(path), { recursive: true });
        await send(old, path);
      }
      return '1';
    },
  };
}

async function move(from: string, to: string): Promise<void> {
  try {
    await fs.promises.rename(from, to);
  } catch (error) {
    // A rename works within one volume only.
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    await fs.promises.copyFile(from, to);
    await fs.promises.rm(from);
  }
}

export const FILE_EFFECTS: Readonly<Record<string, Effect>> = {
  file_exists: {
    perform: async ([path], _, session) => (path && (await entriesAt(path, session)).length > 0 ? '1' : '0'),
  },
  file_copy: { ...transfer('file_copy', fs.promises.copyFile), pretend: () => '1' },
  file_move: { ...transfer('file_move', move), pretend: pretendToRemove },
  file_delete: {
    changes: true,
    pretend: pretendToRemove,
    leavesRowline: true,
    async perform([path], _, session) {
      const files = await filesAt(needed(path, 'The path'), session);
      for (const file of files) await fs.promises.rm(file.path);
      return files.length > 0 ? '1' : '0';
    },
  },
  wait_for_file: {
    inspect: async ([path], session) => (path && (await filesAt(path, session)).length > 0 ? '1' : '0'),
    leavesRowline: true,
    async perform([path, timeout, interval], _, session) {
      const limit = Number(needed(timeout, 'The timeout'));
      const deadline = limit < 0 ? Infinity : performance.now() + limit;
      while ((await filesAt(needed(path, 'The path'), session)).length === 0) {
        const left = deadline - performance.now();
        if (left <= 0) return '0';
        await session.pause(Math.min(left, Math.max(1, Number(interval ?? LOOK_EVERY_MILLISECONDS))));
      }
      return '1';
    },
  },
};
