import { Failure } from '../../algebra/failure';
import type { ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import { tap, type Filters } from '../../project/taps';
import { namesLink } from '../../syntax/links';
import { suggestion } from '../../syntax/names';

/** Fails for a filter that names no link of what is run, or does not compile. Gives a sentence for each filtered link. */
export function checkFilters(project: Project, program: ObjectFile, filters: Filters): string[] {
  const keys = Object.keys(filters);
  const objects = keys.length > 0 ? project.filesNeededBy(program).map((file) => project.sources.objectIn(file)) : [];
  const links = objects.flatMap((object) =>
    object?.kind === 'dataflow'
      ? tap(project.sources, object, project.jobOf(object), filters).taps.map(({ name, filter }) => ({
          dataflow: object.name,
          name,
          filter,
        }))
      : [],
  );
  const stray = keys.find((key) => !links.some(({ dataflow, name }) => namesLink(key, dataflow, name)));
  if (stray !== undefined) {
    const names = links.flatMap(({ dataflow, name }) => [name, `${dataflow}.${name}`]);
    throw new Failure(
      'execution',
      `The filter '${stray}' names no step or output that ${program.name} runs.${suggestion(stray, names)}`,
    );
  }
  return links.flatMap(({ dataflow, name, filter }) =>
    filter ? `Only the rows where ${filter} go on from ${dataflow}.${name}.` : [],
  );
}
