import { call } from '../../protocol/call';
import { answerLink } from '../../protocol/content-routes';
import type { LinkChoice, LinkQuestion } from '../../protocol/link-question';
import { onRealInput } from '../listen';
import { ACCENTS, part, shadowHost } from '../shadow-ui';
import { getMessage } from '../wording';

/** The second half of a double click, or a key that is still down, must not answer. */
const DEAF_MS = 500;
const MARGIN = 8;
/** Half the height of the line that the pointer is on. */
const LINE = 12;
/** An app's shortcuts and focus traps would act on these. */
const OWN_EVENTS = ['keydown', 'keyup', 'pointerdown', 'mousedown', 'focusin', 'focusout'];

const BUTTON = 'padding:5px 12px;border-radius:6px;background:none;color:inherit;font:inherit;cursor:pointer';
const STYLES = {
  host: 'all:initial!important',
  dialog: `position:fixed;inset:0 auto auto 0;box-sizing:border-box;width:min(420px,calc(100vw - 16px));max-width:none;
    margin:0;padding:0;border:1px solid #8886;border-left:4px solid ${ACCENTS.waiting};border-radius:8px;outline:0;
    background:Canvas;color:CanvasText;color-scheme:light dark;box-shadow:0 4px 20px #0005;
    font:13px/1.4 system-ui,sans-serif;direction:ltr`,
  body: 'display:flex;flex-direction:column;gap:8px;padding:12px',
  title: 'font-size:14px;font-weight:600;overflow-wrap:anywhere',
  rest: `max-height:7.5em;overflow:auto;padding:6px 8px;border-radius:6px;background:#8882;white-space:pre-wrap;
    overflow-wrap:anywhere;font:12px/1.5 ui-monospace,monospace`,
  mark: 'border-radius:2px;background:#ffd866;color:#000',
  about: 'opacity:.8',
  row: 'display:flex;flex-wrap:wrap;gap:6px',
  button: `${BUTTON};border:1px solid #888;font-weight:600`,
  other: `${BUTTON};margin-left:auto;padding-inline:4px;border:0;text-decoration:underline;opacity:.8`,
};

interface Place {
  left: number;
  top: number;
  bottom: number;
}

/** The small question at a link that the model made up. A modal dialog lies above all that a page can draw. */
export class LinkConfirmation {
  private place?: Place;
  private open?: { id: string; host: HTMLElement; dialog: HTMLDialogElement };

  constructor(private readonly openLink: (url: string) => void) {
    onRealInput(['pointerdown'], ({ x, y }) => {
      if (!this.open) this.place = { left: x - 2 * LINE, top: y - LINE, bottom: y + LINE };
    });
    onRealInput(['keydown'], ({ key }) => {
      if (!this.open && key === 'Enter') this.place = document.activeElement?.getBoundingClientRect();
    });
  }

  show(question: LinkQuestion): void {
    if (this.open && this.open.id !== question.id) this.answer('cancel');
    if (this.open) return;
    const dialog = this.dialogFor(question);
    const host = shadowHost('div', dialog);
    host.style.cssText = STYLES.host;
    host.dataset.sluiceConfirmation = '';
    for (const type of OWN_EVENTS) host.addEventListener(type, (event) => event.stopPropagation());
    const place = placeInFrame() ?? this.place;
    document.documentElement.append(host);
    dialog.showModal();
    // On the dialog, so that no key that is pressed next opens the link.
    dialog.focus();
    moveTo(dialog, place);
    this.open = { id: question.id, host, dialog };
  }

  close(id: string): void {
    if (this.open?.id !== id) return;
    const { host, dialog } = this.open;
    this.open = undefined;
    // This returns the focus to the link.
    dialog.close();
    host.remove();
  }

  private answer(choice: LinkChoice): void {
    const id = this.open?.id;
    if (id === undefined) return;
    this.close(id);
    call(answerLink, { id, choice }).catch(() => undefined);
  }

  private dialogFor({ id, host, rest, frontPage }: LinkQuestion): HTMLDialogElement {
    const shownAt = performance.now();
    /** A screen reader may click with no press. */
    let pressedAt: number | undefined;
    const onPress = (element: HTMLElement, act: () => void): HTMLElement => {
      element.addEventListener('click', (event) => {
        const isDeliberate = event.isTrusted && (pressedAt ?? performance.now()) - shownAt >= DEAF_MS;
        if (isDeliberate && event.target === element) act();
      });
      return element;
    };
    const button = (key: string, act: () => void, style = STYLES.button): HTMLElement =>
      onPress(part('button', style, getMessage(key)), act);
    const openFrontPage = (url: string): HTMLElement =>
      Object.assign(
        button('link_front_page', () => {
          this.answer('cancel');
          this.openLink(url);
        }),
        { title: url },
      );
    const title = getMessage('link_title', host);
    const about = getMessage(rest.some(({ isMarked }) => isMarked) ? 'link_about_marked' : 'link_about');
    const body = part(
      'div',
      STYLES.body,
      part('div', STYLES.title, title),
      part(
        'div',
        STYLES.rest,
        ...rest.map(({ text, isMarked }) => (isMarked ? part('mark', STYLES.mark, text) : text)),
      ),
      part('div', STYLES.about, about),
      part(
        'div',
        STYLES.row,
        button('link_open', () => this.answer('open')),
        ...(frontPage ? [openFrontPage(frontPage)] : []),
        button('link_cancel', () => this.answer('cancel')),
        button('link_other', () => this.answer('other'), STYLES.other),
      ),
    );
    const dialog = part('dialog', STYLES.dialog, body) as HTMLDialogElement;
    Object.assign(dialog, { ariaLabel: title, ariaDescription: about, tabIndex: -1 });
    for (const type of ['pointerdown', 'keydown']) {
      dialog.addEventListener(type, (event) => {
        if (event.isTrusted) pressedAt = (event as KeyboardEvent).repeat ? 0 : performance.now();
      });
    }
    // A click beside the dialog lands on its backdrop.
    onPress(dialog, () => this.answer('cancel'));
    dialog.addEventListener('close', () => this.open?.id === id && this.answer('cancel'));
    return dialog;
  }
}

/** A press inside a preview is not seen here, but it has moved the focus there. */
function placeInFrame(): Place | undefined {
  if (!(document.activeElement instanceof HTMLIFrameElement)) return undefined;
  const { left, top } = document.activeElement.getBoundingClientRect();
  return { left: left + MARGIN, top, bottom: top };
}

/** Below the link, or above it if there is no room. */
function moveTo(dialog: HTMLElement, place: Place | undefined): void {
  const { width, height } = dialog.getBoundingClientRect();
  const { left, top, bottom } = place ?? { left: (innerWidth - width) / 2, top: 0, bottom: innerHeight / 4 };
  const within = (value: number, room: number): string =>
    `${Math.max(MARGIN, Math.min(value, room - MARGIN))}px`;
  const fitsBelow = bottom + height + 2 * MARGIN <= innerHeight;
  dialog.style.left = within(left, innerWidth - width);
  dialog.style.top = within(fitsBelow ? bottom + MARGIN : top - height - MARGIN, innerHeight - height);
}
