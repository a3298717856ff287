import { typeName } from '../../algebra/types';
import { describedAll, type Note, type Reading } from '../../expressions/notes';
import type { ObjectFile } from '../../project/object-files';
import { counted } from '../../syntax/counted';
import { linkParts, qualifierOf } from '../../syntax/links';
import { findNamed, nameKey, sameName } from '../../syntax/names';
import { encloses, type Place, type Span } from '../../syntax/place';
import { entriesIn, valueOfKey, type YamlEntry, type YamlMap } from '../../syntax/yaml-tree';
import { errorsAddedBy, freeName, Refusal, type Change } from '../changes';
import { notesOfKind, type Drafts } from '../drafts';
import { edited, type Edit } from '../edits';
import { namesIn } from '../mentions';
import { mentionsOf } from '../references';
import { namingEdits } from '../spelling';
import { isFlow } from '../spots';
import { columnOf, endOfEntry, linesOf } from '../yaml-edits';
import { entryLines, flowEntry, keys, lineEndOf, mappingLines, scalarText, type Yaml } from '../yaml-text';
import type { Action } from './action';
import { canNameFile, columnsYaml, fileFor } from './new-files';

/** Moves the steps that the selection touches into a new container, and puts a step that uses it in their place. */
export function extractContainer(drafts: Drafts, { file, span }: Place): Action[] {
  const [object, steps] = [drafts.sources.objectIn(file), valueOfKey(drafts.root(file), 'steps')];
  if ((object?.kind !== 'dataflow' && object?.kind !== 'container') || steps?.kind !== 'map') return [];
  const text = drafts.text(file);
  const chosen = steps.entries.filter((step) => step.key.span.start < span.end && span.start < endOfEntry(step, text));
  if (chosen.length === 0 || span.start === span.end) return [];
  const title = `Extract ${counted(chosen.length, 'step')} into a container`;
  try {
    if (!drafts.sources.tree(file).wellFormed) throw new Refusal('Mend the YAML of this file first.');
    const change = new Extraction(drafts, object, steps, chosen).change();
    const [error] = errorsAddedBy(drafts, change);
    if (error?.code === 'yaml-quoting') throw new Refusal('The selection would part a YAML alias from its anchor.');
    if (error) throw new Refusal(`These steps cannot stand by themselves: ${error.message}`);
    return [{ title, change }];
  } catch (error) {
    if (error instanceof Refusal) return [{ title, refusal: error.message }];
    throw error;
  }
}

class Extraction {
  private readonly text: string;
  private readonly notes: readonly Note[];
  private readonly extent: Span;
  /** That of the container, and of the step that uses it. */
  private readonly name: string;

  constructor(
    private readonly drafts: Drafts,
    private readonly object: ObjectFile,
    private readonly steps: YamlMap,
    private readonly chosen: readonly YamlEntry[],
  ) {
    this.text = drafts.text(object.file);
    this.notes = drafts.notes(object.file);
    const spans = chosen.map((step) =>
      isFlow(steps, this.text)
        ? { start: step.key.span.start, end: endOfEntry(step, this.text) }
        : linesOf(this.text, step),
    );
    this.extent = { start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? 0 };
    const first = `${chosen[0]?.key.value}_Steps`;
    const taken = [...steps.entries, ...entriesIn(valueOfKey(drafts.root(object.file), 'inputs'))].map(({ key }) => ({
      name: key.value,
    }));
    this.name = freeName(
      canNameFile(first) ? first : 'Steps',
      (each) => drafts.sources.find('container', each) ?? findNamed(taken, each),
    );
  }

  change(): Change {
    const { drafts, name, object } = this;
    const readings = notesOfKind(this.notes, 'reads');
    const isChosen = ({ link }: Reading): boolean =>
      this.chosen.some(({ key }) => sameName(key.value, linkParts(link.value).step));
    const incoming = readings.filter((each) => this.holds(each.link.span) && !isChosen(each));
    const outgoing = readings.filter((each) => !this.holds(each.link.span) && isChosen(each));
    const [inputs, outputs] = [ends(incoming), ends(outgoing)];
    const parameters = this.parameters();

    const given = (links: ReadonlyMap<string, Reading>, value: (reading: Reading) => Yaml): Yaml | undefined =>
      links.size > 0 ? new Map([...links].map(([end, reading]) => [end, value(reading)])) : undefined;
    const head = keys({
      parameters: parameters.size > 0 ? parameters : undefined,
      inputs: given(inputs, ({ rows }) => {
        const columns = describedAll(rows);
        const canDeclare = columns.length === rows.columns.length && columns.every(({ type }) => type.kind !== 'null');
        return keys({ columns: canDeclare ? columnsYaml(columns) : undefined });
      }),
      outputs: given(outputs, ({ link }) => link.value),
    });
    const end = lineEndOf(this.text);
    const container = [...mappingLines(head, 3), 'steps:', ...this.movedLines(incoming), ''].join(end);
    const step = keys({
      type: 'container',
      use: name,
      with: parameters.size > 0 ? new Map([...parameters.keys()].map((each) => [each, each])) : undefined,
      inputs: given(inputs, ({ link }) => link.value),
    });
    const relinked = outgoing.map(({ link }) => ({
      span: link.span,
      text: scalarText(`${name}.${qualifierOf(link.value)}`, true),
    }));
    const edits = this.prefixes(outgoing);
    edits.set(object.file, [...(edits.get(object.file) ?? []), ...relinked, this.replacement(step)]);
    return { edits, created: new Map([[fileFor(drafts, object.file, { name, kind: 'container' }), container]]) };
  }

  private holds(span: Span): boolean {
    return encloses(this.extent, span);
  }

  /** Those of the dataflow that the steps read, with their types. Globals need no passing. */
  private parameters(): Map<string, Yaml> {
    const { mentions } = namesIn(this.drafts, this.object.file);
    return new Map(
      mentions.flatMap(({ span, entity }) => {
        const isOwn =
          entity.kind === 'variable' && entity.role === 'parameter' && entity.place.file === this.object.file;
        return isOwn && this.holds(span) ? [[entity.name, typeName(entity.type)] as const] : [];
      }),
    );
  }

  /** The steps as they are written, comments included, but reading the container's inputs. */
  private movedLines(incoming: readonly Reading[]): string[] {
    const { text, extent } = this;
    const slice = ({ start, end }: Span): string =>
      edited(
        text.slice(start, end),
        incoming
          .filter(({ link }) => encloses({ start, end }, link.span))
          .map(({ link }) => ({
            span: { start: link.span.start - start, end: link.span.end - start },
            text: scalarText(qualifierOf(link.value), true),
          })),
      );
    const lines = (source: string): string[] => source.split(/\r\n?|\n/);
    if (isFlow(this.steps, text)) {
      return this.chosen.flatMap((step) =>
        lines(slice({ start: step.key.span.start, end: endOfEntry(step, text) })).map(
          (line, at) => (at === 0 ? '  ' : '    ') + line,
        ),
      );
    }
    const indent = new RegExp(`^ {0,${columnOf(text, this.chosen[0]?.key.span.start ?? 0)}}`);
    return lines(slice(extent)).map((line) => (line === '' ? line : line.replace(indent, '  ')));
  }

  private replacement(step: Yaml): Edit {
    const { text, name, extent: span } = this;
    if (isFlow(this.steps, text)) return { span, text: flowEntry(name, step) };
    const indent = ' '.repeat(columnOf(text, this.chosen[0]?.key.span.start ?? 0));
    return {
      span,
      text: entryLines(name, step, 1)
        .map((line) => indent + line)
        .join(lineEndOf(text)),
    };
  }

  /** Audit labels and `link_rows` now name a step as `Container/Step`. */
  private prefixes(outgoing: readonly Reading[]): Map<string, Edit[]> {
    const { drafts, object } = this;
    const own = namesIn(drafts, object.file).mentions.filter(
      ({ span, entity }) => this.holds(span) && entity.kind === 'step' && this.holds(entity.place.span),
    );
    const outside = own
      .filter(({ isDeclaration }) => isDeclaration)
      .flatMap(({ entity }) => mentionsOf(drafts, [entity]))
      .filter(
        ({ file, span, entity }) =>
          file !== object.file ||
          (!this.holds(span) &&
            !encloses(this.steps.span, span) &&
            entity.kind === 'step' &&
            !outgoing.some(({ link }) => encloses(link.span, span))),
      );
    const files = new Set(outside.map(({ file }) => file));
    const namings = (file: string): { span: Span; parts: string[] }[] =>
      outside
        .filter((each) => each.file === file)
        .map(({ span, entity }) => ({ span, parts: [`${this.name}/${entity.name}`] }));
    return new Map([...files].map((file) => [file, namingEdits(drafts, file, namings(file))]));
  }
}

/** An input or an output is named as its link's columns are qualified, which leaves expressions as they are. */
function ends(readings: readonly Reading[]): Map<string, Reading> {
  const byName = new Map<string, Reading>();
  for (const reading of readings) {
    const { value } = reading.link;
    const other = byName.get(nameKey(qualifierOf(value)))?.link.value;
    if (other !== undefined && !sameName(other, value)) {
      throw new Refusal(
        `${other} and ${value} would both be called '${qualifierOf(value)}'. Select more steps, or fewer.`,
      );
    }
    byName.set(nameKey(qualifierOf(value)), reading);
  }
  return new Map([...byName.values()].map((reading) => [qualifierOf(reading.link.value), reading]));
}
