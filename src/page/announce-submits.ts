import { SCRIPTED_SUBMIT } from '../protocol/bridge-messages';
import { wrapMethod } from './wrap';

/** `submit()` fires no event, so the content script would not hear of it. */
export function announceSubmits(): void {
  const { prototype } = HTMLFormElement;
  wrapMethod(prototype, 'submit', (submit, form: HTMLFormElement): void => {
    const event = new Event(SCRIPTED_SUBMIT, { cancelable: true, composed: true });
    if (Reflect.apply(EventTarget.prototype.dispatchEvent, form, [event])) Reflect.apply(submit, form, []);
  });
}
