import { join } from 'node:path';
import { typeName } from '../../engine/algebra/types';
import { namesOf } from '../../engine/syntax/names';
import type { RunnableInfo } from './protocol';
import type { Workspace } from './workspace';

export function runnablesOf(workspace: Workspace): RunnableInfo[] {
  return [...workspace.projects].flatMap(
    ([
      projectFolder,
      {
        project: { sources },
      },
    ]) => {
      const configurations = namesOf(sources.settings.value?.configurations ?? []);
      return sources.all('runnable').flatMap((object): RunnableInfo[] => {
        const { name, kind, file } = object;
        if (kind !== 'job' && kind !== 'workflow' && kind !== 'dataflow') return [];
        const needed = (sources.declarations(object)?.parameters ?? []).filter(
          ({ value }) => !value.default && value.direction !== 'out',
        );
        const parameters = needed.map((parameter) => ({ name: parameter.name, type: typeName(parameter.value.type) }));
        return [{ name, kind, path: join(projectFolder, file), projectFolder, configurations, parameters }];
      });
    },
  );
}
