import { INTERCEPTED, ROUTER_LISTENS } from '../protocol/bridge-messages';

interface WithNavigation {
  navigation?: EventTarget;
  NavigateEvent?: { prototype: { intercept(): void } };
}

/** A navigation that the app's router takes over loads no page, and the content script must leave it alone. */
export function announceRouters(): void {
  const { navigation, NavigateEvent } = window as WithNavigation;
  if (!navigation || !NavigateEvent) return;
  const announcing = <Method extends (...args: never[]) => void>(method: Method, type: string): Method =>
    new Proxy(method, {
      apply(target, self, args): void {
        Reflect.apply(target, self, args);
        navigation.dispatchEvent(new Event(type));
      },
    });
  navigation.addEventListener = announcing(navigation.addEventListener, ROUTER_LISTENS);
  NavigateEvent.prototype.intercept = announcing(NavigateEvent.prototype.intercept, INTERCEPTED);
}
