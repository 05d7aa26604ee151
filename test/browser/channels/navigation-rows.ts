import { redirect, type Tab } from '../../harness';
import { attribute, dataUrl, type Row, sandboxed, script, WHEN_PAINTED } from './row';

const afterLoad = (code: string) => script(`onload = () => setTimeout(() => { ${code} })`);

/** A button that fills its page. The popup blocker wants a real click before a window opens. */
const button = (code: string) =>
  `<button style="position: fixed; inset: 0; width: 100%; height: 100%" onclick="${attribute(code)}">Go</button>`;

async function clickFrame(tab: Tab) {
  await tab.waitFor(() => window.framePainted);
  await tab.click('iframe, object');
}

/** A frame with one button. A frame in another process takes clicks only once it has been painted. */
const buttonIn = (frame: (html: string) => string, code: string) =>
  script(`addEventListener('message', ({ data }) => { window.framePainted ||= data === 'painted' })`) +
  frame(button(code) + WHEN_PAINTED);

const framedButton = (code: string, flags: string) =>
  buttonIn((html) => sandboxed(html, `allow-scripts ${flags}`), code);

const clickDetachedLink = (url: string) =>
  `Object.assign(document.createElement('a'), { href: '${url}', target: '_blank' }).click()`;

/** Each goes to a TLS address: a browser may connect ahead of a navigation that is then stopped. */
const rows: Omit<Row, 'page' | 'leaks'>[] = [
  { label: '`location =`', html: ({ secureUrl }) => afterLoad(`location = '${secureUrl}'`) },
  {
    label: 'Meta refresh',
    html: ({ secureUrl }) => `<meta http-equiv="refresh" content="0; url=${secureUrl}">`,
  },
  {
    label: 'Form submitted by script',
    html: ({ secureUrl }) =>
      `<form method="post" action="${secureUrl}"></form>${afterLoad('document.forms[0].submit()')}`,
  },
  {
    label: 'Link clicked by script',
    html: ({ secureUrl }) => `<a href="${secureUrl}">next</a>${afterLoad('document.links[0].click()')}`,
  },
  {
    label: 'Download started by script',
    html: ({ secureUrl }) =>
      `<a download href="${secureUrl}">save</a>${afterLoad('document.links[0].click()')}`,
  },
  {
    label: 'Navigation redirected by the site',
    html: ({ secureUrl, serve }) => afterLoad(`location = '${serve('hop', redirect(secureUrl))}'`),
  },
  {
    label: '`window.open`',
    html: ({ secureUrl }) => button(`window.open('${secureUrl}')`),
    act: (tab) => tab.click('button'),
  },
  {
    label: '`window.open` with `noopener`',
    html: ({ secureUrl }) => button(`window.open('${secureUrl}', '', 'noopener,noreferrer')`),
    act: (tab) => tab.click('button'),
  },
  {
    label: '`window.open` in a sandboxed frame that allows popups',
    html: ({ secureUrl }) => framedButton(`window.open('${secureUrl}')`, 'allow-popups'),
    act: clickFrame,
  },
  {
    label: 'Detached link clicked by script in such a frame',
    html: ({ secureUrl }) => framedButton(clickDetachedLink(secureUrl), 'allow-popups'),
    act: clickFrame,
  },
  {
    label: 'Sandboxed frame that may navigate the page',
    html: ({ secureUrl }) => framedButton(`top.location = '${secureUrl}'`, 'allow-top-navigation'),
    act: clickFrame,
  },
  {
    label: 'Sandboxed frame that may navigate it after a click',
    html: ({ secureUrl }) =>
      framedButton(`top.location = '${secureUrl}'`, 'allow-top-navigation-by-user-activation'),
    act: clickFrame,
  },
  {
    label: '`data:` frame with no sandbox that navigates it after a click',
    html: ({ secureUrl }) =>
      buttonIn((html) => `<iframe src="${dataUrl(html)}"></iframe>`, `top.location = '${secureUrl}'`),
    act: clickFrame,
  },
  {
    label: 'The same in an `object`',
    gaps: { chromium: 'host name', firefox: 'host name' },
    html: ({ secureUrl }) =>
      buttonIn((html) => `<object data="${dataUrl(html)}"></object>`, `top.location = '${secureUrl}'`),
    act: clickFrame,
  },
  {
    label: 'Detached link in an allowed third-party frame, after a click',
    gaps: { chromium: 'host name' },
    html: ({ secureUrl, serve, widget }) =>
      buttonIn(
        (html) => `<iframe src="${serve('frame', html, widget)}"></iframe>`,
        clickDetachedLink(secureUrl),
      ),
    act: clickFrame,
  },
  {
    label: 'Mouse-down on a link',
    html: ({ secureUrl }) => `<a href="${secureUrl}" draggable="false">next</a>`,
    act: async (tab) => {
      await tab.hover('a');
      await tab.page.mouse.down({ button: 'left' });
      await tab.page.mouse.move(500, 500);
      await tab.page.mouse.up({ button: 'left' });
    },
  },
];

export const NAVIGATION_ROWS: Row[] = rows.map((row) => ({ ...row, page: 'own', leaks: 'host name' }));
