/** From this many cards in a row, one summary serves better. */
const MIN_RUN = 4;
/** Room for a caption between two pictures, and not for another turn of the conversation. */
const MAX_TEXT_BETWEEN = 200;

/** The long rows of elements that follow each other in the page with little text between them. */
export function longRuns(elements: readonly Element[]): Element[][] {
  if (elements.length < MIN_RUN) return [];
  const inOrder = elements.toSorted((a, b) =>
    a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
  );
  const runs: Element[][] = [];
  for (const element of inOrder) {
    const run = runs.at(-1);
    const last = run?.at(-1);
    if (run && last && areClose(last, element)) run.push(element);
    else runs.push([element]);
  }
  return runs.filter((run) => run.length >= MIN_RUN);
}

function areClose(first: Element, second: Element): boolean {
  if (first.getRootNode() !== second.getRootNode()) return false;
  const between = document.createRange();
  between.setStartAfter(first);
  between.setEndBefore(second);
  return between.toString().trim().length <= MAX_TEXT_BETWEEN;
}
