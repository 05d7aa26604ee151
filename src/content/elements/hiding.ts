/** Holds the style that was replaced. It is an attribute since apps copy markup, and a copy has to be mended too. */
const MARK = 'data-sluice-hidden';

const HIDING = { visibility: 'hidden', display: 'none' };

export function hide(element: HTMLElement, property: keyof typeof HIDING): void {
  unhide(element);
  const { style } = element;
  element.setAttribute(
    MARK,
    [property, style.getPropertyPriority(property), style.getPropertyValue(property)].join(),
  );
  style.setProperty(property, HIDING[property], 'important');
}

export function unhide(element: HTMLElement): void {
  const [property = '', priority, value = ''] = element.getAttribute(MARK)?.split(',') ?? [];
  if (!Object.hasOwn(HIDING, property)) return;
  element.removeAttribute(MARK);
  // The app may have set its own value since.
  if (element.style.getPropertyPriority(property)) element.style.setProperty(property, value, priority);
  const next = element.nextElementSibling;
  if (next?.hasAttribute('data-sluice-placeholder') && !next.shadowRoot) next.remove();
}
