import { parseUrl } from '../../policy/address';

const RECENT_MS = 1_000;
/** A dialog is small. Anything larger is the page around some other button. */
const MAX_DIALOG_ELEMENTS = 60;

/** The addresses that stand, each by itself, in the dialog around a button. Streamdown's has no such role. */
function addressesBeside(button: Element | null): string[] {
  const dialog =
    button?.closest('dialog, [role=dialog], [role=alertdialog]') ?? button?.parentElement?.parentElement;
  if (!dialog || dialog.contains(document.body)) return [];
  const elements = dialog.querySelectorAll('*');
  if (elements.length > MAX_DIALOG_ELEMENTS) return [];
  return [...elements].flatMap((element) => {
    const url = element.childElementCount === 0 && parseUrl(element.textContent?.trim() ?? '');
    // Last, since it makes the browser compute styles, and most clicks have no address near them.
    return url && element.checkVisibility() ? url.href : [];
  });
}

/** The person's last click, for the sake of what a script does in answer to it. */
export class LastClick {
  private at = Number.NEGATIVE_INFINITY;
  private shown: string[] = [];

  constructor() {
    addEventListener(
      'click',
      (event) => {
        if (!event.isTrusted) return;
        const [target] = event.composedPath();
        this.at = performance.now();
        this.shown = target instanceof Element ? addressesBeside(target.closest('button')) : [];
      },
      true,
    );
  }

  /** `navigator.userActivation` cannot tell, since opening a window uses it up. */
  get isRecent(): boolean {
    return performance.now() - this.at < RECENT_MS;
  }

  /**
   * Whether it confirmed this address, which it does only once. Streamdown shows a link's address in a
   * dialog and opens it by script. A script gains nothing here: it could have put a link under the pointer.
   */
  confirms(url: string): boolean {
    if (!this.isRecent || !this.shown.includes(url)) return false;
    this.shown = [];
    return true;
  }
}
