import { Failure } from '../algebra/failure';
import type { ObjectFile } from '../project/object-files';
import type { Project } from '../project/project';
import { counted } from '../syntax/counted';
import { isError, type Diagnostic } from '../syntax/diagnostics';
import type { Position } from '../syntax/place';
import { placeText } from './run-events';

/** A diagnostic as people and other programs get it. */
export type Problem = Position & Pick<Diagnostic, 'severity' | 'code' | 'message'>;

export function problemsIn(project: Project, files?: readonly string[]): Problem[] {
  return project.diagnostics(files).map((diagnostic) => {
    const { severity, code, message } = diagnostic;
    return { ...project.positionOf(diagnostic), severity, code, message };
  });
}

export function problemText(problem: Problem): string {
  return `${placeText(problem)}: ${problem.severity} ${problem.code}: ${problem.message.replace(/\s*[\r\n]\s*/g, ' ')}`;
}

export function problemTally(problems: readonly Pick<Problem, 'severity'>[]): string {
  const counts = ['error', 'warning'].flatMap((severity) => {
    const count = problems.filter((problem) => problem.severity === severity).length;
    return count > 0 ? [counted(count, severity)] : [];
  });
  return counts.join(' and ') || 'No problems';
}

/** Stops at the first error in the files that the object needs. */
export function requireMended(project: Project, object: ObjectFile): void {
  const error = problemsIn(project, project.filesNeededBy(object)).find(isError);
  if (error) throw new Failure('execution', `Mend this first: ${problemText(error)}`);
}
