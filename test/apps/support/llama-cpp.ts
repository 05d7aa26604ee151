import { request as forward } from 'node:http';
import type { Routes } from '../../harness/routes';
import { startSite } from '../../harness/site';
import { installLlamaCpp } from './install';
import type { MockModel } from './mock-model';
import { startProgram } from './program';

const json = (body: unknown) => ({
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(body),
});

/** The real llama-server serves its web UI with no model, behind a front that sends the model's routes to the mock. */
export async function startLlamaCpp(model: MockModel, routes: Routes = {}) {
  const command = await installLlamaCpp();
  const program = await startProgram((port) => ({
    command,
    args: ['--offline', '--host', '127.0.0.1', '--port', `${port}`],
  }));
  const front = await startSite(
    {
      ...routes,
      '/props': json({
        role: 'model',
        model_path: 'mock',
        modalities: {},
        default_generation_settings: { n_ctx: 8192, params: {} },
      }),
      '/v1/models': json({
        object: 'list',
        data: [{ id: 'mock', object: 'model' }],
        models: [{ name: 'mock' }],
      }),
      '/*': ({ path, method, body }, response) => {
        const origin = path.startsWith('/v1/') ? model.origin : `http://127.0.0.1:${program.port}`;
        const abort = new AbortController();
        response.on('close', () => abort.abort());
        forward(origin + path, { method, signal: abort.signal }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
        )
          .on('error', () => response.destroy())
          .end(body);
        return undefined;
      },
    },
    { host: '127.0.0.1' },
  );
  return {
    origin: front.origin,
    close: async () => {
      await front.close();
      await program.close();
    },
  };
}
