const NAMES = ['RTCPeerConnection', 'webkitRTCPeerConnection'];
const FRAME_ELEMENTS = [HTMLIFrameElement, HTMLObjectElement, HTMLFrameElement];

/**
 * No network rule sees WebRTC, so its constructor is locked until the background says that this site may use it.
 * Returns the function that sets the lock. The built-ins are captured, as the page may replace them.
 */
export function lockWebRtc(): (locked: boolean) => void {
  const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const Wrapper = Proxy;
  const Failure = DOMException;
  const done = new WeakSet<object>();
  const { has, add } = WeakSet.prototype;
  let locked = true;

  // Without a prototype: a trap that the page put on `Object.prototype` would be handed the real constructor.
  const traps: ProxyHandler<typeof RTCPeerConnection> = Object.assign(Object.create(null), {
    construct(
      target: typeof RTCPeerConnection,
      args: unknown[],
      newTarget: typeof RTCPeerConnection,
    ): object {
      if (locked)
        throw new Failure('Sluice keeps WebRTC off on this site. Its popup can allow it.', 'NotAllowedError');
      return construct(target, args, newTarget);
    },
  });

  function lockRealm(realm: Window | null): void {
    try {
      const Native = (realm as typeof window | null)?.RTCPeerConnection;
      if (!realm || !Native || apply(has, done, [Native])) return;
      const Locked = new Wrapper(Native, traps);
      apply(add, done, [Locked]);
      const property = { __proto__: null, value: Locked, writable: true, configurable: true };
      defineProperty(Native.prototype, 'constructor', property);
      for (let index = 0; index < NAMES.length; index++) {
        if ((NAMES[index] as string) in realm) defineProperty(realm, NAMES[index] as string, property);
      }
    } catch {
      // A frame of another origin, which the page cannot reach either.
    }
  }

  lockRealm(window);
  // While a frame's first document loads, it has a blank one into which no script is injected.
  for (const { prototype } of FRAME_ELEMENTS) {
    const getWindow = getOwnPropertyDescriptor(prototype, 'contentWindow')?.get as () => Window | null;
    for (const name of ['contentWindow', 'contentDocument']) {
      const get = getOwnPropertyDescriptor(prototype, name)?.get as () => unknown;
      defineProperty(prototype, name, {
        get(this: Element): unknown {
          if (locked) lockRealm(apply(getWindow, this, []));
          return apply(get, this, []);
        },
      });
    }
  }
  return (value) => {
    locked = value;
  };
}
