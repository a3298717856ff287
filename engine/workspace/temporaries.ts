import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** It is in the name of each temporary file of this process, so that another can clear those away after a crash. */
export const OWN_TAG = randomBytes(6).toString('hex');

/** A free path. Masks do not match it. */
export function temporaryPath(folder: string = tmpdir()): string {
  return join(folder, `.rowline-${OWN_TAG}-${randomBytes(8).toString('hex')}.tmp`);
}

export function removeTagged(folder: string, tag: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (name.startsWith(`.rowline-${tag}-`)) rmSync(join(folder, name), { recursive: true, force: true });
}
