import type * as vscode from 'vscode';
import { sameName } from '../../engine/syntax/names';
import type { LanguageServer } from '../language-server';

/** An object that was drilled through. */
export interface Crumb {
  readonly name: string;
  readonly uri: vscode.Uri;
  /** Set where it is left by a container's step. */
  readonly step?: string;
}

/** The dataflow that a container is seen within, and the containers between the two. */
export function holdersIn(trail: readonly Crumb[]): readonly Crumb[] {
  return trail.slice(trail.findLastIndex(({ step }) => step === undefined) + 1);
}

/** What stands before the names of a container's links in its dataflow. */
export function prefixOf(holders: readonly Crumb[]): string {
  return holders.map(({ step }) => `${step}/`).join('');
}

/** A container's link as its dataflow knows it. There, an input is the link that feeds it. */
export async function outerLink(server: LanguageServer, holders: readonly Crumb[], link: string): Promise<string> {
  const holder = holders.at(-1);
  const { diagram } = (holder && (await server.request('rowline/diagram', { uri: holder.uri.toString() }))) ?? {};
  const feeding = (diagram?.kind === 'flow' ? diagram.links : []).find(
    ({ path: [, step, key, input] }) => step === holder?.step && key === 'inputs' && sameName(String(input), link),
  );
  return feeding ? outerLink(server, holders.slice(0, -1), feeding.output.link) : prefixOf(holders) + link;
}
