const endings: (() => Promise<unknown>)[] = [];

/** For what several suites share. */
export function atTheEnd(ending: () => Promise<unknown>) {
  endings.unshift(ending);
}

export async function endAll(this: Mocha.Context) {
  this.timeout(600_000);
  for (const ending of endings.splice(0)) await ending();
}
