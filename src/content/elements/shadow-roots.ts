import { beforePage } from '../listen';
import { isShadowHost } from '../shadow-ui';

type Root = Document | ShadowRoot;

interface ClosedRootAccess {
  chrome?: { dom?: { openOrClosedShadowRoot(element: Element): ShadowRoot | null } };
}

function shadowRootOf(element: Element): ShadowRoot | null {
  if (element.shadowRoot || !element.localName.includes('-')) return element.shadowRoot;
  const { dom } = (globalThis as ClosedRootAccess).chrome ?? {};
  if (dom && element instanceof HTMLElement) return dom.openOrClosedShadowRoot(element);
  return (element as { openOrClosedShadowRoot?: ShadowRoot | null }).openOrClosedShadowRoot ?? null;
}

/** The document and the shadow roots found so far. `error` and `load` events do not leave a shadow root. */
export class ShadowRoots {
  private readonly known = new Set<ShadowRoot>();

  constructor(private readonly onFound: (root: ShadowRoot) => void) {
    // A chat that renders into a shadow root has its composer there too.
    beforePage(['focusin'], (event) => {
      for (const target of event.composedPath()) if (target instanceof ShadowRoot) this.add(target);
    });
    addEventListener('DOMContentLoaded', () => this.search(), { once: true });
  }

  all(): Root[] {
    for (const root of this.known) if (!root.host.isConnected) this.known.delete(root);
    return [document, ...this.known];
  }

  /** Walks the whole page, so it is kept for when something is missing. Returns whether it found a new root. */
  search(): boolean {
    const before = this.known.size;
    const visit = (root: Root): void => {
      for (const element of root.querySelectorAll('*')) {
        const shadow = shadowRootOf(element);
        if (!shadow || isShadowHost(element)) continue;
        this.add(shadow);
        visit(shadow);
      }
    };
    visit(document);
    return this.known.size > before;
  }

  private add(root: ShadowRoot): void {
    if (this.known.has(root)) return;
    this.known.add(root);
    this.onFound(root);
  }
}
