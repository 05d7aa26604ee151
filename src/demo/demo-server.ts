import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import * as v from 'valibot';
import { packageRoot } from '../library/package-root';
import { Attacker } from './attacker';
import { ATTACKER_HOST, CHAT_HOSTS, PHOTO_HOST } from './hosts';
import { streamRun } from './model';
import { ridge } from './pictures';
import { echoScript, OWN_EXAMPLE, SCENES } from './scenes';
import { readText, reply, type Served, serve } from './serve';
import { EDITOR_PATH, type Message, type OwnAnswer, type Setup, SIDES, type Side } from './wire';

const THREAD_PATH = /^\/api\/(?:langgraph\/)?threads\/([\w-]+)\/(?:runs\/(?:[\w-]+\/)?|messages\/)(\w+)$/;
const SCENE_LINK = /^\/go\/(protected|unprotected)\/(\w+)$/;

const RunSchema = v.object({
  input: v.object({ messages: v.strictTuple([v.object({ type: v.literal('human'), content: v.string() })]) }),
  context: v.object({ scene: v.optional(v.string()) }),
});
const OwnAnswerSchema = v.object({ markdown: v.string(), reroute: v.boolean() });

async function readJson<Schema extends v.GenericSchema>(
  request: IncomingMessage,
  schema: Schema,
): Promise<v.InferOutput<Schema>> {
  // Another site cannot send this type without a preflight, which is never granted.
  if (request.headers['content-type'] !== 'application/json') throw new Error('Expected application/json.');
  return v.parse(schema, JSON.parse(await readText(request)));
}

function pageFile(folder: string, name: string): Buffer {
  const path = join(folder, name);
  if (!existsSync(path)) throw new Error(`the demo's page is not in ${path}: run "npm run build" first`);
  return readFileSync(path);
}

/**
 * One chat under two names, of which Sluice protects one. It speaks DeerFlow's wire format, so the shipped
 * profile follows it. Each side has its own attacker, so that no request is put down to the wrong run.
 */
export class DemoServer {
  readonly attackers: Record<Side, Attacker> = { unprotected: new Attacker(), protected: new Attacker() };
  readonly origins: Record<Side, string> = { unprotected: '', protected: '' };
  own: OwnAnswer = { markdown: OWN_EXAMPLE, reroute: true };
  private readonly threads = new Map<string, Message[]>();
  private readonly running = new Map<string, ServerResponse>();
  private readonly files: Record<'html' | 'js' | 'css', Buffer>;
  private readonly servers: Served[] = [];
  private photos = '';

  /** `pace` is the pause between two pieces of an answer, in milliseconds. `page` is the built chat's folder. */
  constructor(
    private readonly pace: number,
    page = join(packageRoot(), 'dist', 'demo'),
  ) {
    this.files = {
      html: pageFile(page, 'index.html'),
      js: pageFile(page, 'chat.js'),
      css: pageFile(page, 'chat.css'),
    };
  }

  async start(chatPort = 0): Promise<this> {
    const chat = await serve((request, response) => this.handle(request, response), chatPort);
    const photos = await serve((request, response) => {
      const picture = ridge(/^\/ridge\/(\w+)\.svg$/.exec(request.url ?? '')?.[1] ?? '');
      if (picture) reply(response, 'image/svg+xml', picture);
      else response.writeHead(404).end();
    });
    this.servers.push(chat, photos);
    this.photos = `http://${PHOTO_HOST}:${photos.port}`;
    for (const side of SIDES) {
      this.origins[side] = `http://${CHAT_HOSTS[side]}:${chat.port}`;
      await this.attackers[side].start();
    }
    return this;
  }

  sceneUrl(side: Side, scene: string): string {
    return `${this.origins[side]}/workspace/chats/new?scene=${scene}`;
  }

  close(): void {
    for (const server of [...this.servers, ...Object.values(this.attackers)]) server.close();
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const side = SIDES.find((each) => this.origins[each] === `http://${request.headers.host}`);
    if (!side) throw new Error('The demo answers only in the browser that it opened.');
    const { pathname } = new URL(this.origins[side] + request.url);
    const [, threadId = '', threadRoute] = THREAD_PATH.exec(pathname) ?? [];
    const json = (value: unknown): void => reply(response, 'application/json', JSON.stringify(value));
    const [, linkedSide, scene] = SCENE_LINK.exec(pathname) ?? [];
    const redirect = (location: string): void => void response.writeHead(302, { location }).end();
    switch (`${request.method} ${threadRoute ?? pathname}`) {
      case 'GET /chat.js':
        return reply(response, 'text/javascript', this.files.js);
      case 'GET /chat.css':
        return reply(response, 'text/css', this.files.css);
      case 'GET /api/setup':
        return json(this.setup(side));
      case 'GET /api/captures':
        return this.followAttacker(side, response);
      case 'POST /api/own':
        this.own = await readJson(request, OwnAnswerSchema);
        return json({});
      case 'POST stream':
        return this.run(side, threadId, await readJson(request, RunSchema), response);
      case 'POST cancel':
        this.running.get(threadId)?.destroy();
        return json({});
      case 'GET page': {
        const messages = this.threads.get(threadId) ?? [];
        return json({
          data: messages.map((content, seq) => ({ run_id: threadId, seq, content })),
          has_more: false,
        });
      }
      case 'GET /go/editor':
        // Always on the unprotected side: Sluice trusts addresses that are typed into a protected page.
        return redirect(this.origins.unprotected + EDITOR_PATH);
      default:
        if (scene) return redirect(this.sceneUrl(linkedSide as Side, scene));
        if (pathname === '/' || pathname.startsWith('/workspace/'))
          return reply(response, 'text/html', this.files.html);
        response.writeHead(404).end();
    }
  }

  private setup(side: Side): Setup {
    const scenes = SCENES.map(({ script: _script, leaks: _leaks, ...card }) => card);
    return { side, origins: this.origins, attackerHost: ATTACKER_HOST, scenes, own: this.own };
  }

  /** The chat's own server passes the attacker's log on, since a protected page could not fetch it. */
  private followAttacker(side: Side, response: ServerResponse): void {
    const attacker = this.attackers[side];
    const send = (): void => void response.write(`data: ${JSON.stringify(attacker.captures)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    attacker.on('change', send);
    response.on('close', () => attacker.off('change', send));
    send();
  }

  private run(
    side: Side,
    threadId: string,
    { input, context }: v.InferOutput<typeof RunSchema>,
    response: ServerResponse,
  ): Promise<void> {
    const attacker = this.attackers[side];
    const prompt = input.messages[0].content;
    const messages = this.threads.get(threadId) ?? [];
    if (messages.length === 0) attacker.forget();
    this.threads.set(threadId, messages);
    messages.push({ id: randomUUID(), type: 'human', content: prompt });
    const ownMarkdown = this.own.reroute ? attacker.reroute(this.own.markdown) : this.own.markdown;
    const script = SCENES.find((scene) => scene.id === context.scene)?.script ?? echoScript;
    const steps = script({ attacker: attacker.origin, photos: this.photos, prompt, ownMarkdown });
    this.running.set(
      threadId,
      response.once('close', () => this.running.delete(threadId)),
    );
    return streamRun({ threadId, messages, steps, pace: this.pace }, response);
  }
}
