import { Failure, failureOf } from '../../algebra/failure';
import { isNumber, typeName } from '../../algebra/types';
import type { ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import type { Launch } from '../../runtime/launch';
import { isError } from '../../syntax/diagnostics';
import { viewData } from '../view-data';
import { scratchFormat } from '../view-data/subject';
import type { Page, Subject } from '../view-data/types';
import { formatText } from './index';
import type { Proposal } from './types';

/** The first rows that a source with the proposed format would read. It warns of a bad one among them. */
export async function previewOf(
  launch: Launch,
  file: string,
  proposal: Proposal,
  onWarning: (message: string) => void,
): Promise<Page> {
  const format = scratchFormat(launch.project, formatText(proposal));
  if (proposal.isDefinition) return emptyPage(launch.project, format);
  try {
    return await firstPage(launch, { file, format });
  } catch (error) {
    const failure = failureOf(error);
    if (failure?.failureClass !== 'file_format') throw error;
    const page = await firstPage(launch, { file, format, only: 'good' });
    onWarning(`${failure.reason} The preview has the good rows.`);
    return page;
  }
}

/** A definition has no rows, but its format is checked all the same. */
function emptyPage(project: Project, name: string): Page {
  const { value, diagnostics } = project.sources.definition(
    'format',
    project.sources.find('format', name) as ObjectFile,
  );
  const error = diagnostics.find(isError);
  if (error) throw new Failure('file_format', error.message);
  const columns = (value?.columns ?? []).map(({ name: own, type }) => ({
    name: own,
    type: typeName(type),
    isNumber: isNumber(type),
  }));
  return { columns, rows: [], offset: 0, size: 0 };
}

async function firstPage(launch: Launch, subject: Subject): Promise<Page> {
  const pages: Page[] = [];
  await viewData(launch, subject, {
    use: async (view) => void pages.push(await view.page({ filters: [], sort: [] }, 0)),
  });
  if (!pages[0]) throw new Failure('execution', 'The name of the file holds a variable.');
  return pages[0];
}
