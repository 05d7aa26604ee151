import { getMessage, type Tone } from './wording';

export const ACCENTS: Record<Tone, string> = { waiting: '#c98a00', blocked: '#d93b2f', neutral: '#7b8190' };

/** Inline styles pass any CSP. */
export function part(tag: string, style: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.style.cssText = style;
  element.append(...children);
  return element;
}

/** A script of the page can press it to no effect. */
export function button(style: string, label: Node | string, onPress: () => void): HTMLElement {
  const element = part('button', style, label);
  element.addEventListener('click', (event) => event.isTrusted && onPress());
  return element;
}

const hosts = new WeakSet<EventTarget>();

/** An attribute would not tell, since an answer's markup can have any. */
export function isShadowHost(target: EventTarget): boolean {
  return hosts.has(target);
}

/** An element whose content the page's styles do not reach, and whose clicks the page's links do not get. */
export function shadowHost(tag: string, content: HTMLElement): HTMLElement {
  // The page's language would choose another voice, and other forms of Chinese characters.
  content.lang = getMessage('language');
  const host = document.createElement(tag);
  hosts.add(host);
  host.attachShadow({ mode: 'open' }).append(content);
  for (const type of ['click', 'auxclick']) {
    host.addEventListener(type, (event) => {
      event.preventDefault();
      event.stopPropagation();
    });
  }
  return host;
}
