interface Cover {
  property: 'visibility' | 'display';
  before: [value: string, priority: string];
  placeholder?: HTMLElement;
}

/** Hides stopped elements, and keeps each placeholder beside its element while the app re-renders. */
export class Covers {
  private readonly covers = new Map<HTMLElement, Cover>();
  private readonly observer = new MutationObserver(() => this.sweep());

  /** Hides the element but keeps its place, until its verdict comes. */
  veil(element: HTMLElement): void {
    if (!this.covers.has(element)) this.cover(element, 'visibility');
  }

  replace(element: HTMLElement, placeholder: HTMLElement): void {
    this.lift(element);
    this.cover(element, 'display').placeholder = placeholder;
    this.place(element, placeholder);
  }

  lift(element: HTMLElement): void {
    const cover = this.covers.get(element);
    if (!cover) return;
    this.covers.delete(element);
    cover.placeholder?.remove();
    element.style.setProperty(cover.property, ...cover.before);
    if (this.covers.size === 0) this.observer.disconnect();
  }

  liftAll(): void {
    for (const element of [...this.covers.keys()]) this.lift(element);
  }

  sweep(): void {
    for (const [element, { placeholder }] of this.covers) {
      if (!element.isConnected) this.lift(element);
      else if (placeholder && placeholder.parentNode !== element.parentNode) this.place(element, placeholder);
    }
  }

  private cover(element: HTMLElement, property: Cover['property']): Cover {
    const { style } = element;
    const cover: Cover = {
      property,
      before: [style.getPropertyValue(property), style.getPropertyPriority(property)],
    };
    style.setProperty(property, property === 'display' ? 'none' : 'hidden', 'important');
    this.covers.set(element, cover);
    return cover;
  }

  private place(element: HTMLElement, placeholder: HTMLElement): void {
    element.after(placeholder);
    if (element.parentNode) this.observer.observe(element.parentNode, { childList: true });
  }
}
