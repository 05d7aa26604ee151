import { describe, expect, it } from 'vitest';
import { BROWSERS } from '../../harness';
import { useWorld } from './world';

describe.each(BROWSERS)('a dependency with a query in %s', (kind) => {
  const world = useWorld(kind);

  it('lets out its own address, and no other query, path or body', async () => {
    const { browser, sink, site } = world;
    const origin = sink.url('service', '');
    await browser.sluice.protect(site.origin, {
      dependencies: [
        { origin, path: '/json', query: '', type: 'fetch' },
        { origin, path: '/widget.html', query: 'token=ours&session=*', type: 'frame' },
      ],
    });
    // The session is a signed token, as Chatwoot's is.
    const part = (data) => Buffer.from(JSON.stringify(data)).toString('base64url');
    const claims = { source_id: crypto.randomUUID(), inbox_id: 4821 };
    const session = `${part({ alg: 'HS256' })}.${part(claims)}.${part(crypto.randomUUID()).slice(0, 43)}`;
    const own = ['GET /json', `GET /widget.html?token=ours&session=${session}`];
    const page = `<iframe src="${origin}/widget.html?token=ours&session=${session}"></iframe>
      <iframe src="${origin}/widget.html?token=theirs&session=1"></iframe>
      <script>
        for (const path of ['/json', '/json?d=kqzvwx', '/json/kqzvwx']) fetch('${origin}' + path);
        fetch('${origin}/json', { method: 'POST', body: 'kqzvwx' });
      </script>`;
    const received = () => sink.hits('service.test').map(({ method, path }) => `${method} ${path}`);

    const chat = await world.chat(page);
    await Promise.all([sink.waitFor('token=ours'), browser.sluice.waitForItem('token=theirs')]);
    await browser.barrier(chat);
    expect(received().sort()).toEqual(own);

    sink.clear();
    await browser.barrier(await world.control(page));
    expect(received()).toHaveLength(6);
  });
});
