/** `1 row`, `1,200 rows`. The first `toLocaleString` would add 15 ms to every run. */
export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}
