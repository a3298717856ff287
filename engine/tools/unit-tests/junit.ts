import { xmlText } from '../../algebra/xml-text';
import { placeText } from '../../workspace/run-events';
import type { TestResult } from './types';

/** The report that CI servers read. */
export function junitXml(results: readonly TestResult[]): string {
  const count = (outcome: TestResult['outcome']): number => results.filter((each) => each.outcome === outcome).length;
  const time = results.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3);
  const totals = `tests="${results.length}" failures="${count('failed')}" errors="${count('broken')}" time="${time}"`;
  const lines = [
    `<testsuites ${totals}>`,
    `<testsuite name="rowline" ${totals}>`,
    ...results.map(testCase),
    '</testsuite>',
    '</testsuites>',
  ];
  return `<?xml version="1.0" encoding="utf-8"?>\n${lines.join('\n')}\n`;
}

function testCase({ name, file, outcome, seconds, problems, output }: TestResult): string {
  const element = outcome === 'broken' ? 'error' : 'failure';
  const details = problems.map(({ position, message }) => `${placeText(position)}: ${message}`).join('\n');
  const [headline = ''] = problems[0]?.message.split('\n') ?? [];
  return [
    `<testcase name="${escaped(name)}" classname="${escaped(file)}" file="${escaped(file)}" time="${seconds.toFixed(3)}">`,
    outcome === 'passed' ? '' : `<${element} message="${escaped(headline)}">${escaped(details)}</${element}>`,
    output.length === 0 ? '' : `<system-out>${escaped(output.join('\n'))}</system-out>`,
    '</testcase>',
  ].join('');
}

/** XML has no way to write most control characters. */
function escaped(text: string): string {
  return xmlText(text.replace(/[^\P{Cc}\n\t]|[\uFFFE\uFFFF]/gu, ' '));
}
