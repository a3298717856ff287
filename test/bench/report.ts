export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Prints a line. A goal that is missed fails the whole command. */
export function report(name: string, figures: string, value: number, goal: number | undefined, unit: string) {
  const isMissed = goal !== undefined && value > goal;
  if (isMissed) process.exitCode = 1;
  const verdict = `${value.toFixed(unit === ' MB' ? 0 : 2)}${unit} (${goal ? `goal ${goal}${unit}` : 'no goal'})${isMissed ? ' MISSED' : ''}`;
  console.log(`${name.padEnd(26)}${figures.padEnd(38)}${verdict}`);
}
