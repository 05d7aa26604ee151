import { FILE_CHOOSER } from '../../protocol/tap-message';

/** Shows the content script the file inputs that are outside the document, whose events never reach the window. */
export function tapFileChoosers(): void {
  const announcing = <Method extends () => void>(method: Method): Method =>
    new Proxy(method, {
      apply(target, element: unknown, args): void {
        if (element instanceof HTMLInputElement && element.type === 'file' && !element.isConnected)
          dispatchEvent(new FocusEvent(FILE_CHOOSER, { relatedTarget: element }));
        Reflect.apply(target, element, args);
      },
    });
  HTMLElement.prototype.click = announcing(HTMLElement.prototype.click);
  HTMLInputElement.prototype.showPicker = announcing(HTMLInputElement.prototype.showPicker);
}
