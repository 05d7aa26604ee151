const MARGIN = 12;
/** What a notice must not hide. */
const IN_USE = '[data-sluice-placeholder], iframe, textarea, [contenteditable=""], [contenteditable=true]';
/** Shares of the free width and height, the most wanted first. A chat keeps its composer at the bottom. */
const SPOTS = [0, 0.25, 0.5, 0.75, 1].flatMap((y) => [1, 0.5, 0].map((x) => ({ x, y })));

function overlap(a: DOMRect, b: DOMRect): number {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(0, width) * Math.max(0, height);
}

/** Moves a fixed element to where it hides the least. It stays put unless that is better, and under the pointer. */
export function moveToFreeSpot(element: HTMLElement): void {
  const current = element.getBoundingClientRect();
  const taken = [...document.querySelectorAll(IN_USE)].map((each) => each.getBoundingClientRect());
  const hidden = (box: DOMRect): number => taken.reduce((sum, other) => sum + overlap(box, other), 0);
  if (hidden(current) === 0 || element.matches(':hover')) return;
  const { width, height } = current;
  const [freeWidth, freeHeight] = [innerWidth - width - 2 * MARGIN, innerHeight - height - 2 * MARGIN];
  const best = SPOTS.map(
    ({ x, y }) => new DOMRect(MARGIN + x * freeWidth, MARGIN + y * freeHeight, width, height),
  ).reduce((least, box) => (hidden(box) < hidden(least) ? box : least), current);
  element.style.inset = `${best.top}px ${innerWidth - best.right}px auto auto`;
}
