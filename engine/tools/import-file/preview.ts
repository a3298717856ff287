import { Failure } from '../../algebra/failure';
import { canNameFile, fileFor } from '../../editor/actions/new-files';
import { flowText, keys } from '../../editor/yaml-text';
import { PROJECT_FILE } from '../../project/object-files';
import type { Project } from '../../project/project';
import type { Launch } from '../../runtime/launch';
import { viewData } from '../view-data';
import { SCRATCH } from '../view-data/subject';
import type { Page, Subject } from '../view-data/types';
import { formatText } from './index';
import type { Proposal } from './types';

const TRIED = `${SCRATCH} import`;

/** The first rows that a source with the proposed format would read. It warns of the file's first bad row. */
export async function previewOf(
  launch: Launch,
  file: string,
  proposal: Proposal,
  onWarning: (message: string) => void,
): Promise<Page> {
  const { sources } = launch.project;
  const source = flowText(keys({ type: 'source', file, format: TRIED, on_error: 'reject' }));
  const dataflow = `${TRIED}.dataflow.yaml`;
  sources.set(`${TRIED}.format.yaml`, formatText(proposal));
  sources.set(dataflow, `steps: { Rows: ${source} }`);
  const page = await firstPage(launch, { dataflow, link: 'Rows' });
  const [name, line, error] = (await firstPage(launch, { dataflow, link: 'Rows.rejects' })).rows[0] ?? [];
  if (error) onWarning(`${name}:${line} is a bad row, and is not shown: ${error}.`);
  return page;
}

/** Where the new format goes. It replaces none. */
export function fileOfFormat(project: Project, name: string): string {
  if (name.trim() === '' || !canNameFile(name))
    throw new Failure('execution', `'${name}' cannot be the name of a format, which is also that of its file.`);
  const taken = project.sources.find('format', name);
  if (taken) throw new Failure('execution', `${taken.file} is already there. Choose another name.`);
  return fileFor(project, PROJECT_FILE, { name, kind: 'format' });
}

async function firstPage(launch: Launch, subject: Subject): Promise<Page> {
  const pages: Page[] = [];
  await viewData(launch, subject, {
    use: async (view) => void pages.push(await view.page({ filters: [], sort: [] }, 0)),
  });
  if (!pages[0]) throw new Failure('execution', 'The name of the file holds a variable.');
  return pages[0];
}
