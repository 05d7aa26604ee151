/** The first index below `length` that has reached what is sought, or else `length`. All later ones must have too. */
export function firstIndex(length: number, hasReached: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >> 1;
    if (hasReached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
