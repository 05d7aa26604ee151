import { FILE_CHOOSER } from '../../protocol/tap-message';
import { wrapMethod } from '../wrap';

/** Shows the content script the file inputs that are outside the document, whose events never reach the window. */
export function tapFileChoosers(): void {
  const announcing = (method: () => void, element: unknown, args: unknown[]): void => {
    if (element instanceof HTMLInputElement && element.type === 'file' && !element.isConnected)
      dispatchEvent(new FocusEvent(FILE_CHOOSER, { relatedTarget: element }));
    Reflect.apply(method, element, args);
  };
  wrapMethod(HTMLElement.prototype, 'click', announcing);
  wrapMethod(HTMLInputElement.prototype, 'showPicker', announcing);
}
