import type { DebugProtocol } from '@vscode/debugprotocol';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Failure } from '../../engine/algebra/failure';
import { PROJECT_FILE } from '../../engine/project/object-files';
import type { Position } from '../../engine/syntax/place';
import { Breakpoints } from '../../engine/tools/debug/breakpoints';
import { findProjectFolder, loadProject } from '../../engine/workspace/project-folder';

/** A project as it was on disk when one of its files was first named. */
export interface Opened {
  readonly folder: string;
  readonly breakpoints: Breakpoints;
}

/** Translates between the editor's paths, lines and columns and those of projects. */
export class Places {
  private readonly opened: Opened[] = [];
  private readonly firstLine: number;
  private readonly firstColumn: number;

  constructor(private readonly client: Partial<DebugProtocol.InitializeRequestArguments> = {}) {
    this.firstLine = client.linesStartAt1 === false ? 0 : 1;
    this.firstColumn = client.columnsStartAt1 === false ? 0 : 1;
  }

  pathOf(written: string): string {
    return resolve(written.startsWith('file:') ? fileURLToPath(written) : written);
  }

  open(written: string): Opened & { readonly file: string } {
    const path = this.pathOf(written);
    const folder = findProjectFolder(dirname(path));
    if (folder === undefined)
      throw new Failure('file_access', `${written} is in no project. There is no ${PROJECT_FILE} beside or above it.`);
    // On Windows two spellings of a folder may differ in their case.
    let opened = this.opened.find((each) => relative(each.folder, folder) === '');
    if (!opened) this.opened.push((opened = { folder, breakpoints: new Breakpoints(loadProject(folder)) }));
    return { ...opened, file: relative(folder, path).replaceAll(sep, '/') };
  }

  fromEditor({ line, column }: { line: number; column?: number }): { line: number; column?: number } {
    return {
      line: line + 1 - this.firstLine,
      column: column === undefined ? undefined : column + 1 - this.firstColumn,
    };
  }

  toEditor(
    folder: string,
    { file, line, column }: Position,
  ): { source: DebugProtocol.Source; line: number; column: number } {
    const path = join(folder, file);
    const source = { name: basename(file), path: this.client.pathFormat === 'uri' ? pathToFileURL(path).href : path };
    return { source, line: line - 1 + this.firstLine, column: column - 1 + this.firstColumn };
  }
}
