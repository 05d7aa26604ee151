import { describe, expect, it } from 'vitest';
import { findActivity, shieldPort } from '../../../src/protocol/options-routes';
import { BROWSERS_IF_FULL, startSite, until } from '../../harness';
import { HEAD, useWorld } from './world';

describe.each(BROWSERS_IF_FULL)('the shield in %s', (kind) => {
  const world = useWorld(kind);

  it('keeps other websites from a daemon, while its own pages and a typed address work', async () => {
    const daemon = await startSite(
      {
        '/dashboard': `${HEAD}<script>fetch('/api', { method: 'POST' }).then(() => { document.title = 'own' })</script>`,
        '/*': '',
      },
      { host: 'localhost' },
    );
    const upgrades: string[] = [];
    daemon.server.on('upgrade', (request, socket) => {
      upgrades.push(request.url ?? '');
      socket.destroy();
    });
    const reached = () =>
      [...daemon.requests.map(({ path }) => path), ...upgrades].filter((path) => path.startsWith('/x/'));
    const website = `<iframe src="${daemon.url('/x/frame')}"></iframe><iframe name="out"></iframe>
      <form method="post" target="out" action="${daemon.url('/x/form')}"></form>
      <a target="_blank" href="${daemon.url('/x/link')}">open</a><script>
      document.forms[0].submit();
      new WebSocket('${daemon.url('/x/socket').replace('http', 'ws')}');
      Promise.allSettled([
        fetch('${daemon.url('/x/fetch')}', { method: 'POST', mode: 'no-cors' }),
        fetch('${daemon.originAt('rebound.test')}/x/rebound', { mode: 'no-cors' }),
      ]).then(() => { document.title = 'done' })</script>`;
    await (await world.control(website)).click('a');
    await until(
      () => new Set(reached()).size === 6,
      () => `six requests, not ${reached()}`,
    );
    await world.browser.closeTabs();
    daemon.requests.length = upgrades.length = 0;

    await world.browser.sluice.call(shieldPort, { port: daemon.port, on: true });
    const tab = await world.control(website);
    await tab.waitFor(() => document.title === 'done');
    await tab.click('a');
    await until(async () => {
      const runs = await world.browser.sluice.call(findActivity, { search: String(daemon.port) });
      return runs.reduce((count, [first, last]) => count + Math.abs(last - first) + 1, 0) >= 7;
    }, 'the change and six attempts in the log');
    await world.browser.barrier(tab);
    expect(reached()).toEqual([]);

    const own = await world.browser.open();
    await own.goto(daemon.url('/dashboard')).catch(() => undefined);
    await own.waitFor(() => document.title === 'own');
    await daemon.close();
  });
});
