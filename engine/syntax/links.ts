import { sameName } from './names';

/** The parts of a link, which is written `Step` or `Step.output`. */
export function linkParts(link: string): { readonly step: string; readonly output?: string } {
  const dot = link.indexOf('.');
  return dot < 0 ? { step: link } : { step: link.slice(0, dot), output: link.slice(dot + 1) };
}

/** What expressions qualify the link's columns with. */
export function qualifierOf(link: string): string {
  return link.slice(link.indexOf('.') + 1);
}

/** Whether a filter's key means this link. The dataflow's name may stand in front. */
export function namesLink(key: string, dataflow: string, link: string): boolean {
  return sameName(key, link) || sameName(key, `${dataflow}.${link}`);
}
