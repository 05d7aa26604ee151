import { INTERCEPTED, ROUTER_LISTENS } from '../protocol/bridge-messages';
import { wrapMethod } from './wrap';

interface WithNavigation {
  navigation?: EventTarget;
  NavigateEvent?: { prototype: { intercept(): void } };
}

/** A navigation that the app's router takes over loads no page, and the content script must leave it alone. */
export function announceRouters(): void {
  const { navigation, NavigateEvent } = window as WithNavigation;
  if (!navigation || !NavigateEvent) return;
  const announcing =
    (type: string) =>
    (method: (...args: never[]) => void, self: unknown, args: unknown[]): void => {
      Reflect.apply(method, self, args);
      navigation.dispatchEvent(new Event(type));
    };
  wrapMethod(navigation, 'addEventListener', announcing(ROUTER_LISTENS));
  wrapMethod(NavigateEvent.prototype, 'intercept', announcing(INTERCEPTED));
}
