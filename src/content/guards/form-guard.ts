import { originOf, parseUrl } from '../../policy/address';
import { SCRIPTED_SUBMIT } from '../../protocol/bridge-messages';
import type { Frame } from '../frame';
import { afterPage, onRealInput } from '../listen';
import { encodeFields, queryOf, submitFields } from './form-fields';
import type { NavigationGuard } from './navigation-guard';
import type { Proposals } from './proposals';

/** In Firefox, a blank window that a content script opens belongs to no site, and cannot be steered. */
const pageWindow = (): Window => (window as { wrappedJSObject?: Window }).wrappedJSObject ?? window;

/** Holds a form that posts elsewhere until it has been judged with its fields. */
export function guardForms(frame: Frame, proposals: Proposals, navigations: NavigationGuard): void {
  async function hold(event: Event, form: HTMLFormElement, submitter: HTMLElement | null): Promise<void> {
    // A field hides the form's property or method of the same name.
    const attribute = (name: string): string | null => Element.prototype.getAttribute.call(form, name);
    const setting = (name: string): string | undefined =>
      submitter?.getAttribute(`form${name}`) ?? attribute(name) ?? undefined;
    const action = parseUrl(setting('action') || document.URL, document.baseURI);
    const method = setting('method')?.toUpperCase();
    if (!action || method === 'DIALOG' || !frame.isProtected) return;
    if (!frame.isWayOut(action.href, 'form')) {
      // A sign-in button that posts to the site itself, which redirects.
      const byPerson = event.type === 'submit' && navigator.userActivation.isActive;
      if (byPerson && originOf(action.href))
        void proposals.ask({ url: action.href, channel: 'link' }, { intent: 'press' });
      return;
    }
    event.preventDefault();
    const fields = new FormData(form, submitter);
    let target = setting('target') || '_self';
    // By the time of an answer, the page may no longer open a window.
    if (target === '_blank') target = `form-${Math.random()}`;
    const opened = target.startsWith('_') ? null : pageWindow().open('', target);
    const keepsOpener = /\bopener\b/i.test(attribute('rel') ?? '');
    if (opened && setting('target') === '_blank' && !keepsOpener) opened.opener = null;
    const posts = method === 'POST';
    if (!posts) action.search = queryOf(fields);
    const url = action.href;
    const payload = posts && { method, body: await encodeFields(fields) };
    if (!(await proposals.ask({ url, channel: 'form', ...payload }))) {
      if (setting('target') === '_blank') opened?.close();
      return;
    }
    navigations.pass(url);
    if (posts) submitFields({ action: url, fields, enctype: setting('enctype'), target });
    else if (opened) opened.location.href = url;
    else window.open(url, target);
  }

  onRealInput(['submit'], (event) => {
    const { target, submitter } = event;
    if (target instanceof HTMLFormElement) afterPage(event, () => hold(event, target, submitter));
  });
  addEventListener(
    SCRIPTED_SUBMIT,
    (event) => {
      const [form] = event.composedPath();
      if (form instanceof HTMLFormElement) void hold(event, form, null);
    },
    true,
  );
}
