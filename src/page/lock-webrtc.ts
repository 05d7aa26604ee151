import { watchFrames } from './watch-frames';

const NAMES = ['RTCPeerConnection', 'webkitRTCPeerConnection'];

/**
 * No network rule sees WebRTC, so its constructor is locked until the background says that this site may use it.
 * Returns the function that sets the lock. The built-ins are captured, as the page may replace them.
 */
export function lockWebRtc(): (locked: boolean) => void {
  const { apply, construct, defineProperty } = Reflect;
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

  /** Returns whether the window was new. */
  function lockRealm(realm: Window | null): boolean {
    try {
      const Native = (realm as typeof window | null)?.RTCPeerConnection;
      if (!realm || !Native || apply(has, done, [Native])) return false;
      const Locked = new Wrapper(Native, traps);
      apply(add, done, [Locked]);
      const property = { __proto__: null, value: Locked, writable: true, configurable: true };
      defineProperty(Native.prototype, 'constructor', property);
      for (let index = 0; index < NAMES.length; index++) {
        if ((NAMES[index] as string) in realm) defineProperty(realm, NAMES[index] as string, property);
      }
      return true;
    } catch {
      // A frame of another origin, which the page cannot reach either.
      return false;
    }
  }

  watchFrames(lockRealm, () => locked);
  return (value) => {
    locked = value;
  };
}
