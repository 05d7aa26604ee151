/** A placeholder's forms, from the largest. Each holds the same text and button, and shows less of them. */
export const FORMS = ['card', 'chip', 'icon'] as const;
export type Form = (typeof FORMS)[number];

/** Even a tracking pixel gets this much, so that its button can be pressed. */
export const MIN_SIDE_PX = 16;
const MAX_ICON_PX = 64;
const MIN_WIDTH: Record<Form, number> = { card: 220, chip: 120, icon: 0 };
/** An ancestor further up that clips is the page's layout, and not a box around the image. */
const CLIPPING_LEVELS = 4;
const COPIED = ['margin', 'position', 'inset', 'float', 'border-radius', 'grid-area', 'align-self'];
const INLINE_WRAPPERS = 'a, span, picture, b, i, em, strong, sup, sub';
const ICON_NAME = /favicon|\.ico\b|\bicons?\b/i;

/** The room that the page has made for an element. */
export interface Room {
  /** The element's own layout, for its placeholder. */
  css: string;
  /** Whether the page has set its size. If not, nobody knows how large it would be. */
  sized: boolean;
  block: boolean;
  /** The largest form that suits the place. */
  form: Form;
}

/**
 * Reads the room of an element that has `display: none`. Its computed size is then what the page asked for, such as
 * `16px`, `100%` or `auto`, and not that of a broken image.
 */
export function roomOf(element: HTMLElement, display: string, url: string): Room {
  const style = getComputedStyle(element);
  const isImage = element instanceof HTMLImageElement;
  const ratio = style.aspectRatio.replace(/^auto ?/, '');
  const sides = [style.width, style.height].filter((side) => side !== 'auto');
  const limits = [...sides, style.maxWidth, style.maxHeight];
  const small = limits.find((side) => side.endsWith('px') && Number.parseFloat(side) <= MAX_ICON_PX);
  const css = COPIED.map((name) => `${name}:${style.getPropertyValue(name)}`);
  const block = !/^(inline|none)/.test(display);
  if (sides.length === 2 || (sides.length === 1 && ratio) || small) {
    const side = (value: string): string => (value === 'auto' && !ratio ? (small ?? value) : value);
    css.push(
      widthLike(side(style.width), style.maxWidth),
      `height:${side(style.height)}`,
      `aspect-ratio:${ratio || 'auto'}`,
    );
    css.push(`max-width:${style.maxWidth}`, `max-height:${style.maxHeight}`);
    if (isImage) css.push(`vertical-align:${style.verticalAlign}`);
    return { css: css.join(';'), sized: true, block, form: sides.length < 2 && small ? 'icon' : 'card' };
  }
  const isIcon = (isImage && ICON_NAME.test(url)) || element.closest('svg');
  const form = isIcon ? 'icon' : standsInLine(element) ? 'chip' : 'card';
  return { css: css.join(';'), sized: false, block, form };
}

/** An image that may be no wider than its parent lets that parent shrink, and so does a grid's column. */
function widthLike(width: string, maxWidth: string): string {
  const shrinks = maxWidth.endsWith('%') && width.endsWith('px') && Number.parseFloat(width) >= MIN_SIDE_PX;
  return shrinks
    ? `width:min(${width},${maxWidth});min-width:0;grid-template-columns:minmax(0,${width})`
    : `width:${width}`;
}

/** Whether the element is in a table's cell, a control or a line of text. */
function standsInLine(element: HTMLElement): boolean {
  if (element.closest('td, th, button, summary, h1, h2, h3, h4')) return true;
  let outer: Element = element;
  for (; outer.parentElement?.matches(INLINE_WRAPPERS); outer = outer.parentElement) {
    if (hasTextBeside(outer)) return true;
  }
  return hasTextBeside(outer);
}

function hasTextBeside({ previousSibling, nextSibling }: Element): boolean {
  const isText = (node: Node | null): boolean => node instanceof Text && node.data.trim() !== '';
  return isText(previousSibling) || isText(nextSibling);
}

/** Whether a placeholder shows all of this form. One that is not drawn at all cannot tell. */
export function fits(host: HTMLElement, content: HTMLElement, form: Form): boolean {
  if (form === 'icon' || host.getClientRects().length === 0) return true;
  if (host.offsetWidth < MIN_WIDTH[form] || content.offsetHeight > host.offsetHeight + 1) return false;
  let ancestor = host.parentElement;
  for (let level = 0; ancestor && ancestor !== document.body && level < CLIPPING_LEVELS; level++) {
    if (clips(ancestor, host)) return false;
    ancestor = ancestor.parentElement;
  }
  return true;
}

function clips(ancestor: HTMLElement, host: HTMLElement): boolean {
  if (!/hidden|clip/.test(getComputedStyle(ancestor).overflow)) return false;
  const [outer, inner] = [ancestor.getBoundingClientRect(), host.getBoundingClientRect()];
  return outer.width > 0 && (inner.right > outer.right + 1 || inner.height > outer.height + 1);
}
