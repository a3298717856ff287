import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { typeName } from '../../../engine/algebra/types';
import { formattedFiles } from '../../../engine/designer/formatted-files';
import { templateTables } from '../../../engine/designer/palette';
import { canNameFile, fileFor } from '../../../engine/editor/actions/new-files';
import type { Drafts } from '../../../engine/editor/drafts';
import { usageCount } from '../../../engine/editor/references';
import { namespaceOf, PROJECT_FILE, type Kind } from '../../../engine/project/object-files';
import { secretsOf } from '../../../engine/project/secrets';
import { namesOf } from '../../../engine/syntax/names';
import type { Member } from '../member';
import type { ProjectInfo, Refused, RunnableInfo, Stamps } from '../protocol';
import { aboutFile, onRequest, type Feature } from './feature';

/** What the projects hold, for lists and commands. */
export const library: Feature = (server) => {
  const { connection, workspace } = server;
  onRequest(connection, 'rowline/projects', () => [...workspace.projects].map((each) => projectInfo(...each)));
  onRequest(connection, 'rowline/runnables', () => [...workspace.projects].flatMap((each) => runnablesOf(...each)));
  onRequest(
    connection,
    'rowline/usages',
    aboutFile(server, ({ drafts, file }) => {
      const object = drafts.sources.objectIn(file);
      return object && usageCount(drafts, object);
    }),
  );
  onRequest(
    connection,
    'rowline/newFile',
    aboutFile(server, (member, { kind, name }) => newFile(member, kind, name)),
  );
  onRequest(connection, 'rowline/stamps', aboutFile(server, stampsOf));
  return {};
};

function projectInfo(folder: string, drafts: Drafts): ProjectInfo {
  const { sources } = drafts;
  const settings = sources.settings.value;
  const templates = templateTables(drafts).map((table) => ({ ...table, kind: 'template table' as const }));
  return {
    folder,
    configurations: namesOf(settings?.configurations ?? []),
    secrets: secretsOf(sources),
    objects: [...sources.index.byFile.values(), ...templates],
    formatted: formattedFiles(sources),
  };
}

function runnablesOf(projectFolder: string, { project: { sources } }: Drafts): RunnableInfo[] {
  return sources.all('runnable').flatMap((object): RunnableInfo[] => {
    const { name, kind, file } = object;
    if (kind !== 'job' && kind !== 'workflow' && kind !== 'dataflow') return [];
    const declared = sources.declarations(object)?.[kind === 'job' ? 'variables' : 'parameters'] ?? [];
    const variables = declared
      .filter(({ value }) => value.direction !== 'out')
      .map(({ name: variable, value: { type, default: initial } }) => ({
        name: variable,
        type: typeName(type),
        isRequired: kind !== 'job' && !initial,
        fallback: initial && sources.text(file).slice(initial.span.start, initial.span.end),
      }));
    return [{ name, kind, path: join(projectFolder, file), projectFolder, variables }];
  });
}

function stampsOf({ drafts, file }: Member): Stamps {
  const stampOf = (used: string): string => createHash('sha256').update(drafts.text(used)).digest('base64');
  return Object.fromEntries(drafts.project.filesUsedBy([PROJECT_FILE, file]).map((used) => [used, stampOf(used)]));
}

function newFile({ drafts, file, folder }: Member, kind: Kind, name: string): { path: string } | Refused {
  const taken = drafts.sources.find(namespaceOf(kind), name);
  if (taken) return { refusal: `${taken.file} is already there.` };
  if (!canNameFile(name) || !(kind === 'table' ? /^[^.]+(\.[^.]+){1,2}$/ : /^[^.]+$/).test(name))
    return { refusal: 'A name has no dot of its own, and none of \\ / : * ? " < > |' };
  return { path: join(folder, fileFor(drafts, file, { name, kind })) };
}
