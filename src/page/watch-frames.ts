import { beforeMember, onInsertion, wrapInsertions } from './wrap-insertions';

const FRAME_ELEMENTS = ['HTMLIFrameElement', 'HTMLObjectElement', 'HTMLFrameElement'] as const;

// The page may replace any built-in, so they are taken now, and loops use no iterator.
const { apply, getOwnPropertyDescriptor } = Reflect;
const { has, add } = WeakSet.prototype;

function getter<Value>(owner: object, name: string): (target: unknown) => Value | undefined {
  const get = getOwnPropertyDescriptor(owner, name)?.get as () => Value;
  return (target) => (target ? apply(get, target, []) : undefined);
}

/**
 * While a frame's first document loads, it has a blank one into which no extension script is injected. This calls
 * `prepare` with this window, and with each such frame's as early as a script can. `prepare` returns whether the
 * window is within reach and new to it.
 */
export function watchFrames(prepare: (realm: Window | null) => boolean, isWanted: () => boolean): void {
  const frameCount = getter<number>(window, 'length');
  const ownerOf = getter<Document | null>(Node.prototype, 'ownerDocument');
  const viewOf = getter<Window | null>(Document.prototype, 'defaultView');
  const seen = new WeakSet<Window>();

  function visit(realm: Window | null): void {
    if (realm && prepare(realm)) wrap(realm);
  }

  function wrap(realm: Window): void {
    wrapInsertions(realm);
    for (let index = 0; index < FRAME_ELEMENTS.length; index++) {
      const { prototype } = (realm as typeof window)[FRAME_ELEMENTS[index] as 'HTMLIFrameElement'];
      const windowOf = getter<Window | null>(prototype, 'contentWindow');
      const onAccess = (target: unknown): void => {
        if (isWanted()) visit(windowOf(target) ?? null);
      };
      beforeMember(prototype, 'contentWindow', onAccess);
      beforeMember(prototype, 'contentDocument', onAccess);
    }
  }

  /** `frames[0]` is the one way to a frame's window that cannot be wrapped. */
  function visitFramesOf(realm: Window | null | undefined): void {
    for (let index = 0; realm && index < (frameCount(realm) ?? 0); index++) {
      const frame = realm[index] as Window;
      if (apply(has, seen, [frame])) continue;
      apply(add, seen, [frame]);
      visit(frame);
    }
  }

  function windowAround(target: unknown): Window | null | undefined {
    try {
      return viewOf(ownerOf(target) ?? target);
    } catch {
      // A range or a list of options.
      return window;
    }
  }

  onInsertion({ after: (_kind, target) => isWanted() && visitFramesOf(windowAround(target)) });
  prepare(window);
  wrap(window);
}
