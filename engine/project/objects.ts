import { NOWHERE, type Entity } from '../expressions/notes';
import type { Objects, Signature } from '../expressions/scope';
import { FUNCTIONS } from '../functions';
import { isError } from '../syntax/diagnostics';
import { findNamed, sameName } from '../syntax/names';
import type { Named } from '../syntax/schema';
import { textOfKey, type YamlNode } from '../syntax/yaml-tree';
import { compile } from './compile';
import { objectEntity } from './entities';
import { sameJson } from './memo';
import type { ObjectFile } from './object-files';
import { notePart } from './part-notes';
import type { Sources } from './sources';
import { tables } from './tables';
import type { Unit } from './unit';

const BUILT_INS = FUNCTIONS.map(({ name }): Entity => ({ kind: 'built-in', name, place: NOWHERE }));

/** The project as a unit's expressions see it. */
export function objectsFor(unit: Unit): Objects {
  const { sources } = unit;
  const functions = (): readonly Entity[] =>
    sources.memo.get('functions', '', () => [
      ...sources.all('function').map(objectEntity),
      ...BUILT_INS.filter(({ name }) => !findNamed(sources.all('function'), name)),
    ]);
  return {
    table: (reference) => tables.find(reference, unit),
    format(reference) {
      const object = unit.find('format', reference);
      return object && sources.definition('format', object).value;
    },
    checkDatastore: (reference) => void unit.find('datastore', reference),
    checkScorecard: (reference) => void unit.find('scorecard', reference),
    checkSubscription(datastore, { value, span }) {
      const isRival = ({ value: step }: Named<YamlNode>): boolean =>
        sameName(textOfKey(step, 'changes')?.value ?? '', value) &&
        sameName(textOfKey(step, 'table')?.value.split('.')[0] ?? '', datastore);
      const others = [
        ...sources.all('runnable').filter(({ kind }) => kind === 'dataflow'),
        ...sources.all('container'),
      ];
      const rival = others.find((each) => each.file !== unit.object.file && sources.steps(each).some(isRival));
      if (rival)
        unit.report(
          'duplicate-name',
          span,
          `${rival.name} has the subscription ${value} too, and each would miss the changes that the other reads. Give each its own.`,
        );
    },
    counts: (link) => void unit.countedLinks.push(link),
    dataflow(reference) {
      const object = unit.find('runnable', reference);
      if (object && object.kind !== 'dataflow')
        unit.report('unknown-object', reference.span, `${object.name} is a ${object.kind}, and has no rows.`);
      // A dataflow or a function could be part of the one that it asks about, which cannot be compiled in its own midst.
      const isOutside = unit.object.kind === 'job' || unit.object.kind === 'workflow';
      const compiled = object?.kind === 'dataflow' && isOutside ? compile(sources, object) : undefined;
      const isSound = compiled && !compiled.unit.diagnostics.some(isError);
      return isSound && compiled.runnable?.kind === 'dataflow' ? compiled.runnable.flow : undefined;
    },
    notePart(dataflow, part) {
      const object = unit.observe && sources.find('runnable', dataflow);
      if (object) notePart(sources, object, part, unit.observe);
    },
    functions,
    signature(name) {
      const object = sources.find('function', name);
      if (object) unit.use(object.file);
      return object && (signatureOf(sources, object) ?? 'faulty');
    },
    customFunction(name) {
      const object = sources.find('function', name);
      const compiled = object && compile(sources, object, unit.object.kind === 'job' ? unit.object : unit.job);
      for (const global of compiled?.unit.usedGlobals ?? []) unit.usedGlobals.add(global);
      return compiled?.custom;
    },
  };
}

export function signatureOf(sources: Sources, object: ObjectFile): Signature | undefined {
  const compute = (): Signature | undefined => {
    const options = sources.definition('function', object).value;
    const parameters = options?.parameters.map(({ name, value }) => ({
      name,
      type: value.type,
      isOptional: value.default !== undefined,
    }));
    return options && parameters && { name: object.name, parameters, returns: options.returns };
  };
  return sources.memo.get('signature', object.file, compute, sameJson);
}
