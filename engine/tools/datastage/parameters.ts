import { BIGINT, DATE, DOUBLE, typeName, VARCHAR, type Type } from '../../algebra/types';
import { keys, type Yaml } from '../../editor/yaml-text';
import { findNamed, nameKey } from '../../syntax/names';
import { collection, said, type Block } from './dsx';
import { call, constant, converted, infix, number, RANKS, asText, type Term } from './expressions/terms';
import { refuse } from './findings';
import { Names, safeName, type ProjectFiles } from './project-files';
import { isSecretName, requireNoSecret, withoutSecrets } from './secrets';

const TYPES: Readonly<Record<string, Type>> = { '2': BIGINT, '3': DOUBLE, '6': DATE, '7': { kind: 'time' } };
const [ENCRYPTED, SET] = ['1', '13'];
const REFERENCE = /#(\$?[\p{L}_][\p{L}\d_.$]*)#/u;

interface Parameter {
  readonly name: string;
  readonly block: Block;
  readonly variable: string;
  readonly type: Type;
}

/** What the jobs of an import have in common. */
export interface Shared {
  readonly files: ProjectFiles;
  /** The parameter sets, by their names in lower case. */
  readonly sets: ReadonlyMap<string, Block>;
  /** In lower case, the parameters that some connection takes its password from. */
  readonly secrets: ReadonlySet<string>;
}

/** A job's parameters. Those that it uses become variables, and those of a parameter set substitution parameters. */
export class Parameters {
  readonly names = new Names();
  private readonly own: readonly Parameter[];
  private readonly used = new Set<Parameter>();

  constructor(
    root: Block | undefined,
    private readonly shared: Shared,
    private readonly check: (message: string) => void,
    /** What else can stand between number signs. */
    private readonly more: (name: string) => Term | undefined = () => undefined,
  ) {
    this.own = collection(root, 'Parameters').map((block) => {
      const name = said(block, 'Name');
      return { name, block, variable: `$${this.names.free(name)}`, type: TYPES[said(block, 'ParamType')] ?? VARCHAR };
    });
  }

  resolve(name: string): Term | undefined {
    const { block, parameter } = this.find(name);
    if (!block && !parameter) return this.more(name);
    if (this.isSecret(name, block)) {
      this.check(`The password ${name} is read from the environment variable ${environmentName(name)}.`);
      return call('get_env', VARCHAR, constant(environmentName(name)));
    }
    if (parameter && !name.includes('.')) {
      this.used.add(parameter);
      return { text: parameter.variable, type: parameter.type, isNullable: false };
    }
    if (!block) this.check(`The export lacks the value of ${name}. Give it in rowline.yaml.`);
    const text = {
      text: this.shared.files.substitution(name, defaultOf(block) ?? ''),
      type: VARCHAR,
      isNullable: false,
    };
    return converted(text, TYPES[said(block, 'ParamType')] ?? VARCHAR);
  }

  /** A path or SQL, with `[$v]` for each `#v#`. */
  filled(written: string): string {
    if (/[[{]\$/.test(written)) refuse('Its text has [$ or {$, where Rowline would fill in a variable.');
    return this.pieces(
      written,
      (text) => text,
      (name, { text }) =>
        `[${/\$[\p{L}\d_$]+/u.exec(text)?.[0] ?? refuse(`${name} is a password, which stays out of the files.`)}]`,
    ).join('');
  }

  /** The same as an expression. */
  expanded(written: string): Term {
    const [first = constant(''), ...others] = this.pieces(written, constant, (_, term) => term);
    return others.length > 0 ? infix('||', RANKS.text, VARCHAR, ...[first, ...others].map(asText)) : first;
  }

  /** The same for what all jobs share, which can have no parameter of one. */
  forProject(written: string): string {
    return written.replace(new RegExp(REFERENCE, 'gu'), (whole, name: string) => {
      const { block, parameter } = this.find(name);
      if (!block && !parameter) return whole;
      if (!name.includes('.'))
        this.check(`The connection has the parameter ${name}, which is now a substitution parameter.`);
      return `[${this.shared.files.substitution(name, (!this.isSecret(name, block) && defaultOf(block)) || '')}]`;
    });
  }

  withDefaults(written: string): string {
    return written.replace(new RegExp(REFERENCE, 'gu'), (whole, name: string) => {
      const { block } = this.find(name);
      return (!this.isSecret(name, block) && defaultOf(block)) || whole;
    });
  }

  /** Those that are used, by their names in DataStage. */
  get signature(): { readonly name: string; readonly variable: string; readonly type: Type }[] {
    return this.own.filter((each) => this.used.has(each));
  }

  /** Those of them that this text names. */
  declarations(text?: string): Map<string, Yaml> {
    const named = this.own.filter(
      (each) =>
        this.used.has(each) && (text === undefined || new RegExp(`\\${each.variable}(?![\\p{L}\\d_])`, 'u').test(text)),
    );
    return new Map(
      named.map(({ name, variable, type, block }) => {
        const written = defaultOf(block);
        const fallback =
          written === undefined
            ? call('get_env', VARCHAR, constant(name.replace('$', '')))
            : /^-?\d+(\.\d+)?$/.test(written) && (type === BIGINT || type === DOUBLE)
              ? number(written)
              : constant(written);
        const prompt = said(block, 'Prompt');
        const isNeeded = written === '' && type !== VARCHAR;
        return [
          variable,
          keys({
            type: typeName(type),
            default: isNeeded ? undefined : fallback.text,
            description: prompt && prompt !== name ? prompt : undefined,
          }),
        ];
      }),
    );
  }

  get unused(): string[] {
    return this.own
      .filter(
        (each) =>
          !this.used.has(each) && said(each.block, 'ParamType') !== SET && !this.isSecret(each.name, each.block),
      )
      .map(({ name }) => name);
  }

  private find(name: string): { block?: Block; parameter?: Parameter } {
    const [, set, member] = /^([^.]+)\.(.+)$/.exec(name) ?? [];
    const parameter = findNamed(this.own, set ?? name);
    if (set === undefined)
      return said(parameter?.block, 'ParamType') === SET ? {} : { parameter, block: parameter?.block };
    if (said(parameter?.block, 'ParamType') !== SET) return {};
    return {
      parameter,
      block: collection(this.shared.sets.get(nameKey(set)), 'Parameters').find(
        (each) => nameKey(said(each, 'Name')) === nameKey(member ?? ''),
      ),
    };
  }

  private isSecret(name: string, block: Block | undefined): boolean {
    return said(block, 'ParamType') === ENCRYPTED || isSecretName(name) || this.shared.secrets.has(nameKey(name));
  }

  private pieces<T>(written: string, plain: (text: string) => T, filled: (name: string, term: Term) => T): T[] {
    return requireNoSecret(written)
      .split(REFERENCE)
      .flatMap((piece, at) => {
        if (at % 2 === 0) return piece === '' ? [] : [plain(piece)];
        return [filled(piece, this.resolve(piece) ?? refuse(`#${piece}# is no parameter of this job.`))];
      });
  }
}

/** The names of the parameter sets that a job has. */
export function setsOf(root: Block | undefined): string[] {
  return collection(root, 'Parameters').flatMap((each) => (said(each, 'ParamType') === SET ? said(each, 'Name') : []));
}

/** Undefined where it comes from the environment. */
function defaultOf(block: Block | undefined): string | undefined {
  const written = said(block, 'Default');
  return /^\$(ENV|PROJDEF|UNSET)$/.test(written) ? undefined : withoutSecrets(written);
}

export function environmentName(name: string): string {
  return safeName(name).toUpperCase();
}
