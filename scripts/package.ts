import { ROOT } from './paths';
import { packageExtension, TARGETS, THIS_TARGET } from './vsix';

async function packageFor(targets: readonly string[]): Promise<void> {
  const unknown = targets.find((target) => !TARGETS.includes(target));
  if (unknown) throw new Error(`There is no package for ${unknown}. The targets are ${TARGETS.join(', ')}.`);
  const paths = new Map<string, string>();
  for (const target of targets) paths.set(target, await packageExtension(ROOT, target));
  if (paths.has(THIS_TARGET))
    console.log(`\nInstall the extension with: code --install-extension "${paths.get(THIS_TARGET)}"`);
}

const named = process.argv.slice(2).map((target) => (target === 'this' ? THIS_TARGET : target));
void packageFor(named.length > 0 ? named : TARGETS);
