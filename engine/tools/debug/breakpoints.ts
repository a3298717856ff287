import { Failure } from '../../algebra/failure';
import { stationsOf } from '../../planner/stations';
import type { ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import { tap } from '../../project/taps';
import type { Setting } from '../../project/typed-in';
import { Unit } from '../../project/unit';
import { isError } from '../../syntax/diagnostics';
import type { Place, Position } from '../../syntax/place';
import { spotsAt } from '../../syntax/spot-lines';
import { settingOn } from './link-rows';
import { linkSpots, statementSpots, type Spot } from './spots';
import { triggerOf, type Terms } from './trigger';

/** Lines and columns count from 1. */
export interface Wish extends Terms {
  readonly line: number;
  readonly column?: number;
}

export interface Breakpoint extends Wish {
  readonly id: number;
  /** Where it stops. Empty if it has a `problem`. */
  readonly places: readonly Place[];
  readonly position?: Position;
  readonly problem?: string;
}

let lastId = 0;

/** The breakpoints of one project. */
export class Breakpoints {
  private readonly byFile = new Map<string, Breakpoint[]>();
  private readonly spots = new Map<string, Spot[]>();

  constructor(readonly project: Project) {}

  /** One that stays as it was keeps its identity, and so its hits. */
  set(file: string, wishes: readonly Wish[]): Breakpoint[] {
    const keyOf = ({ line, column, condition, hitCondition, logMessage }: Wish): string =>
      JSON.stringify([line, column, condition, hitCondition, logMessage]);
    const earlier = new Map(this.byFile.get(file)?.map((each) => [keyOf(each), each]));
    const breakpoints = wishes.map((wish) => earlier.get(keyOf(wish)) ?? this.resolve(file, wish));
    this.byFile.set(file, breakpoints);
    return breakpoints;
  }

  get all(): Breakpoint[] {
    return [...new Set([...this.byFile.values()].flat())];
  }

  at({ file, span }: Place): Breakpoint[] {
    return this.byFile.get(file)?.filter(({ places }) => places.some((place) => place.span.start === span.start)) ?? [];
  }

  isSpot({ file, span }: Place): boolean {
    return this.spotsIn(file).some((spot) => spot.span.start === span.start);
  }

  spotsIn(file: string): Spot[] {
    const { project } = this;
    const object = project.sources.objectIn(file);
    if (!object || this.spots.has(file)) return this.spots.get(file) ?? [];
    const links = this.dataflowsWith(object).flatMap((dataflow) =>
      linkSpots(stationsOf(tap(project.sources, dataflow, project.jobOf(dataflow)).taps)),
    );
    const spots = [...links, ...statementSpots(project.compile(object), project.sources.text(file))].filter(
      (spot) => spot.file === file,
    );
    this.spots.set(file, spots);
    return spots;
  }

  private dataflowsWith(object: ObjectFile): ObjectFile[] {
    const { project } = this;
    const users = object.kind === 'container' ? project.sources.all('runnable') : [object];
    return users.filter((user) => {
      const files = user.kind === 'dataflow' ? project.filesNeededBy(user) : [];
      return files.includes(object.file) && !project.diagnostics(files).some(isError);
    });
  }

  private resolve(file: string, wish: Wish): Breakpoint {
    const { project } = this;
    const refused = (problem: string): Breakpoint => ({ ...wish, id: ++lastId, places: [], problem });
    const object = project.sources.objectIn(file);
    if (object && project.diagnostics(project.filesNeededBy(object)).some(isError))
      return refused('This file, or one that it uses, has errors.');
    const spots = object ? spotsAt(this.spotsIn(file), project.sources.text(file), wish.line, wish.column) : [];
    if (!object || !spots[0]) return refused('No step or statement is run here.');

    const triggers = spots.map(({ station }) =>
      triggerOf(
        wish,
        station?.tap ? settingOn(station.tap, station) : settingIn(project, object, project.jobOf(object)),
      ),
    );
    // A step's outputs may differ in their columns, and the breakpoint is for those that its terms fit.
    if (triggers.every((each) => each instanceof Failure)) return refused(triggers[0]?.message ?? '');
    return { ...wish, id: ++lastId, places: spots, position: project.positionOf(spots[0]) };
  }
}

/** What the scripts of an object see. */
export function settingIn(project: Project, object: ObjectFile, job: ObjectFile | undefined): Setting {
  const { runnable, custom } = project.compile(object, job);
  const unit = new Unit(project.sources, object, job);
  return { unit, scope: unit.scope((runnable ?? custom)?.variables ?? []) };
}
