/** Whether it is a size such as `256MB`. */
export function isMemorySize(text: string): boolean {
  return /^(?=.*[1-9])\d{1,9}(\.\d+)? ?[MGT]i?B$/i.test(text);
}
