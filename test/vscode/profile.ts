import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packageExtension } from '../../scripts/vsix';
import { temporaryFolder, writeFiles } from '../support/folders';

const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.enableExperiments': false,
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'json.schemaDownload.enable': false,
  'telemetry.telemetryLevel': 'off',
};

let vsix: Promise<string> | undefined;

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
    return [...this.flags, '--install-extension', await (vsix ??= packageExtension(this.folder))];
  }

  /** Where the package has been unpacked. */
  get extension() {
    const extensions = join(this.folder, 'extensions');
    return join(extensions, readdirSync(extensions).find((name) => name.startsWith('rowline.')) ?? 'missing');
  }
}
