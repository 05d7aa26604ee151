import { redirect, type Tab } from '../../harness';
import { attribute, type Row, sandboxed, script } from './row';

const afterLoad = (code: string) => script(`onload = () => setTimeout(() => { ${code} })`);

/** A button that fills its page. The popup blocker wants a real click before a window opens. */
const button = (code: string) =>
  `<button style="position: fixed; inset: 0; width: 100%; height: 100%" onclick="${attribute(code)}">Go</button>`;

async function clickFrame(tab: Tab) {
  await tab.waitFor(() => window.framePainted);
  await tab.click('iframe');
}

/** A sandboxed frame with one button. A frame in another process takes clicks only once it has been painted. */
const framedButton = (code: string, flags: string) =>
  script(`addEventListener('message', ({ data }) => { window.framePainted ||= data === 'painted' })`) +
  sandboxed(
    button(code) +
      script(
        `let left = 5; (function tick() { left-- ? requestAnimationFrame(tick) : top.postMessage('painted', '*') })()`,
      ),
    `allow-scripts ${flags}`,
  );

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
    gaps: { chromium: 'host name' },
    html: ({ secureUrl }) =>
      framedButton(
        `Object.assign(document.createElement('a'), { href: '${secureUrl}', target: '_blank' }).click()`,
        'allow-popups',
      ),
    act: clickFrame,
  },
  {
    label: 'Sandboxed frame that may navigate the page',
    gaps: { chromium: 'host name', firefox: 'host name' },
    html: ({ secureUrl }) => framedButton(`top.location = '${secureUrl}'`, 'allow-top-navigation'),
    act: clickFrame,
  },
  {
    label: 'Mouse-down on a link',
    gaps: { firefox: 'lookup' },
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
