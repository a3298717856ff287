import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { DataFile } from '../../connectors/files/connector';
import { matchesOf, pathIn } from '../../connectors/files/mask';
import { needed, type Effect } from './effect';

const LOOK_EVERY_MILLISECONDS = 1000;

async function filesAt(written: string, folder: string): Promise<DataFile[]> {
  return (await matchesOf(written, folder)).filter(({ path }) => fs.statSync(path).isFile());
}

function transfer(name: string, send: (from: string, to: string) => Promise<void>): Effect {
  return {
    changes: true,
    pretends: '1',
    leavesRowline: true,
    async perform([source, target, overwrite], frame, session) {
      const [from, to] = [needed(source, 'The source'), needed(target, 'The target')];
      const { folder } = session.launch;
      const files = await filesAt(from, folder);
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
    perform: async ([path], _, { launch }) => (path && (await matchesOf(path, launch.folder)).length > 0 ? '1' : '0'),
  },
  file_copy: transfer('file_copy', fs.promises.copyFile),
  file_move: transfer('file_move', move),
  file_delete: {
    changes: true,
    pretends: '1',
    leavesRowline: true,
    async perform([path], _, { launch }) {
      const files = await filesAt(needed(path, 'The path'), launch.folder);
      for (const file of files) await fs.promises.rm(file.path);
      return files.length > 0 ? '1' : '0';
    },
  },
  wait_for_file: {
    leavesRowline: true,
    async perform([path, timeout, interval], _, session) {
      const limit = Number(needed(timeout, 'The timeout'));
      const deadline = limit < 0 ? Infinity : performance.now() + limit;
      while ((await filesAt(needed(path, 'The path'), session.launch.folder)).length === 0) {
        const left = deadline - performance.now();
        if (left <= 0) return '0';
        await session.pause(Math.min(left, Math.max(1, Number(interval ?? LOOK_EVERY_MILLISECONDS))));
      }
      return '1';
    },
  },
};
