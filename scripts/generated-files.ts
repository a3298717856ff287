import { grammar } from '../syntaxes/grammar';
import { functionsPage, messagesPage, objectsPage, stepsPage } from './reference';

/** The files that are made from the source and committed. A test holds them up to date. */
export function generatedFiles(): [file: string, text: string][] {
  return [
    ['syntaxes/rowline.tmLanguage.json', `${JSON.stringify(grammar(), undefined, 2)}\n`],
    ['docs/reference/objects.md', objectsPage()],
    ['docs/reference/steps.md', stepsPage()],
    ['docs/reference/functions.md', functionsPage()],
    ['docs/reference/messages.md', messagesPage()],
  ];
}
