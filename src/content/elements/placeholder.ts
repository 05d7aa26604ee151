import browser from 'webextension-polyfill';
import type { Outcome } from '../../protocol/frame-messages';

// Inline styles pass any CSP, and colours mixed from the text's own suit any theme.
const STYLES = {
  card: `display:inline-flex;align-items:center;gap:12px;box-sizing:border-box;max-width:100%;margin:4px 0;
    padding:10px 12px;border:1px solid color-mix(in srgb,currentColor 22%,transparent);border-left-width:4px;
    border-radius:8px;background:color-mix(in srgb,currentColor 5%,transparent);text-align:left;
    white-space:normal;font:13px/1.4 system-ui,sans-serif;cursor:default;vertical-align:middle`,
  text: 'display:flex;flex-direction:column;min-width:0;overflow-wrap:anywhere',
  title: 'font-weight:600;unicode-bidi:plaintext',
  reason: 'opacity:.8',
  button: `flex:none;padding:5px 12px;border:1px solid color-mix(in srgb,currentColor 45%,transparent);
    border-radius:6px;background:none;color:inherit;font:inherit;font-weight:600;cursor:pointer`,
};
const ACCENTS = { waiting: '#c98a00', blocked: '#d93b2f' };

const REASONS: Partial<Record<Outcome['basis'], string>> = {
  composed: 'placeholder_composed',
  strict: 'placeholder_strict',
  budget: 'placeholder_budget',
  error: 'placeholder_error',
  person: 'placeholder_denied',
  lockdown: 'placeholder_lockdown',
  shield: 'placeholder_shield',
  evidence: 'placeholder_carries',
};

function part(tag: string, style: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.style.cssText = style;
  element.append(...children);
  return element;
}

/** The card that stands in for a stopped element. It can open Sluice's window, and approves nothing. */
export function createPlaceholder(outcome: Outcome, onReview: () => void): HTMLElement {
  const { getMessage } = browser.i18n;
  const waiting = outcome.state === 'waiting';
  const what = [getMessage(`channel_${outcome.channel}`), outcome.host];
  const title = getMessage(waiting ? 'placeholder_waiting' : 'placeholder_blocked', what);
  const key = REASONS[outcome.basis];
  const reason = key ? getMessage(key, [outcome.reason ?? '']) : '';
  const text = part(
    'span',
    STYLES.text,
    part('span', STYLES.title, title),
    part('span', STYLES.reason, reason),
  );
  const card = part('span', STYLES.card, text);
  card.style.borderLeftColor = ACCENTS[waiting ? 'waiting' : 'blocked'];
  card.setAttribute('role', 'group');
  card.setAttribute('aria-label', title);
  if (outcome.state !== 'refused') {
    const button = part('button', STYLES.button, getMessage('placeholder_review'));
    button.addEventListener('click', (event) => event.isTrusted && onReview());
    card.append(button);
  }
  const host = part('span', 'display:inline-block;max-width:100%');
  host.dataset.sluicePlaceholder = outcome.state;
  host.attachShadow({ mode: 'open' }).append(card);
  // Renderers wrap images in links, and a click here must not follow that link.
  for (const type of ['click', 'auxclick']) {
    host.addEventListener(type, (event) => {
      event.preventDefault();
      event.stopPropagation();
    });
  }
  return host;
}
