import { execFileSync } from 'node:child_process';
import { connect } from 'node:net';
import { createServer } from 'node:tls';
import { FONT, redirect, type Sink, startSink } from '../../harness';
import { listen } from '../../harness/loopback';

const typed = (type: string, body: string) => ({ headers: { 'content-type': type }, body });

/** A sink that also answers for every `https:` host, with stand-ins for the public services that the apps use. */
export async function startInternet(): Promise<{ sink: Sink; httpsPort: number; close(): Promise<unknown> }> {
  const sink = await startSink({
    '/s2/favicons': ({ url }) => {
      const site = `http://${new URL(url).searchParams.get('domain')}`;
      return redirect(
        `https://t1.gstatic.com/faviconV2?client=SOCIAL&type=FAVICON&fallback_opts=TYPE,SIZE,URL&url=${site}&size=16`,
      );
    },
    '/css2': ({ url }) => {
      const families = new URL(url).searchParams.getAll('family').map((family) => family.split(':')[0]);
      const faces = families.map((family) => {
        const file = `https://fonts.gstatic.com/s/${family.toLowerCase().replaceAll(' ', '')}/v20/UcC73FwrK3iLTeHuS_nVMrMxCp50SjIa1ZL7.woff2`;
        return `@font-face { font-family: '${family}'; src: url(${file}) format('woff2') }`;
      });
      return typed('text/css', faces.join('\n'));
    },
    '/s/*': FONT,
    '/json': typed('application/json', '{}'),
  });
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=sink -days 1 -keyout - -out -';
  const pem = execFileSync('openssl', request.split(' '), { stdio: ['ignore', 'pipe', 'ignore'] });
  const front = await listen(
    createServer({ key: pem, cert: pem }, (socket) => {
      const inner = connect(sink.port, '127.0.0.1');
      for (const each of [socket, inner]) each.on('error', () => [socket.destroy(), inner.destroy()]);
      socket.pipe(inner).pipe(socket);
    }),
  );
  return { sink, httpsPort: front.port, close: () => Promise.all([front.close(), sink.close()]) };
}
