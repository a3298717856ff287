import { Failure } from '../algebra/failure';

export const SHELLS = ['sh', 'powershell', 'cmd'] as const;
export type Shell = (typeof SHELLS)[number];

export interface Execution {
  readonly name: string;
  /** A folder or a bundle, from the root. */
  readonly project: string;
  readonly configuration?: string;
  readonly set?: readonly (readonly [name: string, text: string])[];
}

const QUOTERS: Readonly<Record<Shell, (word: string) => string | undefined>> = {
  sh: (word) => `'${word.replaceAll("'", `'\\''`)}'`,
  // Windows PowerShell drops a double quote on its way to a program.
  powershell: (word) => (/"|\s.*\\$/.test(word) ? undefined : `'${word.replace(/['\u2018-\u201B]/g, '$&$&')}'`),
  cmd: (word) => (/["%]/.test(word) ? undefined : `"${word.replace(/\\+$/, '$&$&')}"`),
};

/** The line with which another scheduler runs a job. */
export function executionCommand({ name, project, configuration, set = [] }: Execution, shell: Shell): string {
  const words = [
    ...['rowline', 'run', name, '--project', project],
    ...(configuration === undefined ? [] : ['--config', configuration]),
    ...set.flatMap(([variable, text]) => ['--set', `${variable}=${text}`]),
    '--notify',
  ];
  const quoted = (word: string): string => {
    const safe = /^[\w/=-][\w./=-]*$/.test(word) ? word : /\p{Cc}/u.test(word) ? undefined : QUOTERS[shell](word);
    if (safe === undefined)
      throw new Failure('execution', `${JSON.stringify(word)} cannot be written safely for ${shell}.`);
    return safe;
  };
  return words.map(quoted).join(' ');
}

export function usualShell(): Shell {
  return process.platform === 'win32' ? 'cmd' : 'sh';
}
