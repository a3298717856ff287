/** A float of four bytes arrives as a double, with digits that it never had. */
export function floatText(value: number): string {
  return String(
    [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits))).find((short) => Math.fround(short) === value) ??
      value,
  );
}
