import { beforeMember, onInsertion } from './wrap-insertions';

const TOP = 'allow-top-navigation';
const TOP_ON_CLICK = 'allow-top-navigation-by-user-activation';
const POPUPS = 'allow-popups';
const WAYS_OUT = [TOP, TOP_ON_CLICK, 'allow-top-navigation-to-custom-protocols', POPUPS];
/** For a `data:` frame with no sandbox, which has no origin either. Chromium shows no PDF in a sandbox. */
const DATA_FLAGS = 'allow-scripts allow-forms allow-modals allow-downloads allow-pointer-lock';
const DATA_DOCUMENT = /^data:[^,]*(html|xml)/i;

const flagsOf = (sandbox: string): string[] => sandbox.toLowerCase().split(/\s+/);

/**
 * A frame with no origin of its own navigates the tab, or opens a window, with no initiator, as a typed address does.
 * One with an origin may be a widget that needs both, so it only has to wait for a click.
 */
function narrowed(sandbox: string): string {
  const flags = flagsOf(sandbox);
  const kept = flags.includes('allow-same-origin')
    ? flags.map((flag) => (flag === TOP ? TOP_ON_CLICK : flag))
    : flags.filter((flag) => !WAYS_OUT.includes(flag));
  return kept.join() === flags.join() ? sandbox : [...new Set(kept)].join(' ');
}

/** A loose tree can wait until it is inserted. A shadow root cannot, since a search of its host does not enter it. */
function liveRootOf(target: unknown): Document | ShadowRoot | undefined {
  const root = target instanceof Node ? target.getRootNode() : document;
  return root instanceof Document || root instanceof ShadowRoot ? root : undefined;
}

function setSandbox(frame: HTMLIFrameElement, sandbox: string | null): void {
  if (sandbox === null) frame.removeAttribute('sandbox');
  else frame.setAttribute('sandbox', sandbox);
}

/** Ends the frame's load at once. Setting its address again would leave the first load time to run. */
function restart(frame: HTMLIFrameElement): void {
  if (frame.isConnected) frame.parentNode?.insertBefore(frame, frame.nextSibling);
}

/**
 * Takes from each sandboxed frame the flags with which it would get past the floor. A load keeps the flags that it
 * starts with, and in Chromium runs in another process while this one is busy, so that has to happen before it starts.
 */
export class Previews {
  private isActive = true;
  /** What the app wrote, and what stands in its place. */
  private readonly changed = new WeakMap<
    HTMLIFrameElement,
    { given: string | null; written: string | null }
  >();
  private readonly known = new Set<WeakRef<HTMLIFrameElement>>();

  constructor() {
    onInsertion({
      before: (kind, target, args) => {
        if (kind === 'nodes' && liveRootOf(target)) for (const node of args) this.narrowWithin(node);
      },
      after: (kind, target) => {
        const root = kind === 'markup' && liveRootOf(target);
        if (root) this.narrowLoading(root);
      },
    });
    for (const name of ['src', 'srcdoc'])
      beforeMember(HTMLIFrameElement.prototype, name, (target, [value]) =>
        this.beforeChange(target, name, value),
      );
    for (const name of ['setAttribute', 'setAttributeNS'])
      beforeMember(Element.prototype, name, (target, args) =>
        this.beforeChange(target, args.at(-2), args.at(-1)),
      );
    this.narrowLoading(document);
  }

  /** On a site that is not protected, the frames get their flags back. */
  setActive(isActive: boolean): void {
    if (isActive === this.isActive) return;
    this.isActive = isActive;
    if (isActive) return void this.narrowLoading(document);
    for (const frame of this.frames()) {
      setSandbox(frame, this.givenTo(frame));
      restart(frame);
    }
    this.known.clear();
  }

  /** Whether the app lets the frame with this window open a new tab, or else navigate this one. */
  mayLeave(source: unknown, newTab: boolean): boolean {
    const frame = [...this.frames(), ...document.querySelectorAll('iframe')].find(
      (each) => each.contentWindow === source,
    );
    const given = frame && this.givenTo(frame);
    if (given === undefined) return false;
    return (
      given === null ||
      flagsOf(given).some((flag) => (newTab ? [POPUPS] : [TOP, TOP_ON_CLICK]).includes(flag))
    );
  }

  private frames(): HTMLIFrameElement[] {
    for (const each of this.known) if (!each.deref()) this.known.delete(each);
    return [...this.known].flatMap((each) => each.deref() ?? []);
  }

  private givenTo(frame: HTMLIFrameElement): string | null {
    const sandbox = frame.getAttribute('sandbox');
    const change = this.changed.get(frame);
    return change && change.written === sandbox ? change.given : sandbox;
  }

  private beforeChange(target: unknown, attribute: unknown, value: unknown): void {
    if (!(target instanceof HTMLIFrameElement)) return;
    const name = String(attribute).toLowerCase();
    if (name === 'src' || name === 'srcdoc') this.narrow(target, name === 'src' ? String(value) : '');
  }

  /** Returns whether it changed anything. */
  private narrow(frame: HTMLIFrameElement, src = frame.hasAttribute('srcdoc') ? '' : frame.src): boolean {
    if (!this.isActive) return false;
    const given = this.givenTo(frame);
    const written =
      given !== null ? narrowed(given) : DATA_DOCUMENT.test(src.trimStart()) ? DATA_FLAGS : null;
    if (written === frame.getAttribute('sandbox')) return false;
    this.changed.set(frame, { given, written });
    if (!this.frames().includes(frame)) this.known.add(new WeakRef(frame));
    setSandbox(frame, written);
    return true;
  }

  private narrowWithin(node: unknown): void {
    const parent = node as Partial<HTMLIFrameElement> | null | undefined;
    if (parent?.localName === 'iframe') this.narrow(node as HTMLIFrameElement);
    if (!parent?.firstElementChild) return;
    for (const frame of (node as Element).querySelectorAll('iframe')) this.narrow(frame);
  }

  private narrowLoading(root: Document | ShadowRoot): void {
    if (root === document && window.length === 0) return;
    for (const frame of root.querySelectorAll('iframe')) if (this.narrow(frame)) restart(frame);
  }
}
