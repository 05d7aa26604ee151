import { SCRIPT_RELEASED } from '../protocol/bridge-messages';

/** A script element runs at most once, so a released one is replaced by a copy. The page's own CSP applies to that. */
export function repeatScripts(): void {
  addEventListener(
    SCRIPT_RELEASED,
    (event) => {
      const [stopped] = event.composedPath();
      if (!(stopped instanceof HTMLScriptElement)) return;
      const copy = document.createElement('script');
      for (const { name, value } of stopped.attributes)
        if (!name.startsWith('on')) copy.setAttribute(name, value);
      Object.assign(copy, {
        src: (event as CustomEvent<string>).detail,
        nonce: stopped.nonce,
        async: stopped.async,
      });
      for (const type of ['load', 'error'])
        copy.addEventListener(type, () => stopped.dispatchEvent(new Event(type)));
      stopped.replaceWith(copy);
    },
    true,
  );
}
