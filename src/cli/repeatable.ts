/** Collects the values of a flag that may be given several times. */
export function append(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
