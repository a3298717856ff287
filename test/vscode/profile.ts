import { createVSIX } from '@vscode/vsce';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packageExtension } from '../../scripts/vsix';
import { temporaryFolder, writeFiles } from '../support/folders';

const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.enableExperiments': false,
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'json.schemaDownload.enable': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
};

let packages: Promise<string[]> | undefined;

/** An extension that does nothing, under the name of Red Hat's for YAML. */
async function packageStandIn(cwd: string) {
  const manifest = {
    publisher: 'redhat',
    name: 'vscode-yaml',
    version: '0.0.1',
    engines: { vscode: '^1.100.0' },
    files: ['package.json'],
  };
  writeFiles(cwd, { 'package.json': JSON.stringify(manifest) });
  const packagePath = `${cwd}.vsix`;
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return packagePath;
}

/** The settings and extensions of one VS Code, apart from those of whoever runs the tests. */
export class Profile {
  readonly folder = temporaryFolder('rowline-');
  readonly flags = [
    `--user-data-dir=${join(this.folder, 'data')}`,
    `--extensions-dir=${join(this.folder, 'extensions')}`,
  ];

  constructor() {
    writeFiles(this.folder, { 'data/User/settings.json': JSON.stringify(QUIET) });
  }

  async installFlags() {
    packages ??= packageExtension(this.folder).then(async (own) => [
      own,
      await packageStandIn(join(this.folder, 'stand-in')),
    ]);
    return [...this.flags, ...(await packages).flatMap((path) => ['--install-extension', path])];
  }

  /** Where the package has been unpacked. */
  get extension() {
    const extensions = join(this.folder, 'extensions');
    return join(extensions, readdirSync(extensions).find((name) => name.startsWith('rowline.')) ?? 'missing');
  }
}
