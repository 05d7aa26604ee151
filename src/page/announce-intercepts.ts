import { INTERCEPTED } from '../protocol/bridge-messages';

/** A navigation that the app's router takes over loads no page, and the content script must leave it alone. */
export function announceIntercepts(): void {
  const { NavigateEvent } = window as { NavigateEvent?: { prototype: { intercept(): void } } };
  if (!NavigateEvent) return;
  const { prototype } = NavigateEvent;
  prototype.intercept = new Proxy(prototype.intercept, {
    apply(intercept, event: Event, args): void {
      Reflect.apply(intercept, event, args);
      event.target?.dispatchEvent(new Event(INTERCEPTED));
    },
  });
}
