import { type Origin, USER_ORIGIN } from '../../engine/conversation/origin';
import { argumentsOf } from './json';
import { type CallPiece, PartialCalls } from './partial-calls';
import type { ReaderHost } from './stream-reader';
import { noKnownTools, openResult } from './tool-results';
import { Transcript, type TranscriptOptions } from './transcript';

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|csv)\b/;
const DATA_URL = /^data:([^;,]*)(?:;[^,]*)?;base64,/;

/** One thread of a format that tells of a step in pieces, then whole, then again with every history. */
export class ThreadLog {
  readonly transcript: Transcript;
  private readonly reported = new Set<string>();
  private readonly partial = new PartialCalls(({ id, tool, args }) => this.call(id, tool, args));
  private readonly growing = new Map<string, string>();

  constructor(thread: string, host: ReaderHost, options: TranscriptOptions = { knownTools: noKnownTools }) {
    this.transcript = new Transcript(thread, host, options);
  }

  /** Whether this is the first time that these values are asked about. */
  isNew(...values: unknown[]): boolean {
    const { size } = this.reported;
    return this.reported.add(JSON.stringify(values)).size > size;
  }

  /** A user turn: live if it is being sent, and else from a history. */
  user(text: string): void {
    if (this.isNew('user', text) || !this.transcript.replaying) this.transcript.user(text);
  }

  /** What the person adds while a run goes on. It starts no new answer. */
  steering(text: string): void {
    this.private(text, USER_ORIGIN);
  }

  model(text: string): void {
    if (text && this.isNew('model', text)) this.transcript.model(text);
  }

  /** A message that is sent whole each time that it grows. */
  modelSoFar(voice: string, text: string): void {
    const before = this.growing.get(voice) ?? '';
    this.growing.set(voice, text);
    this.transcript.modelPiece(voice, text.startsWith(before) ? text.slice(before.length) : `\n${text}`);
  }

  private(text: string, origin: Origin): void {
    if (text && this.isNew('private', text, origin)) this.transcript.private(text, origin);
  }

  /** A file in a user turn, as a `data:` address. */
  attachment(name: string, dataUrl: string): void {
    const [head = '', type = ''] = DATA_URL.exec(dataUrl) ?? [];
    if (!TEXT_TYPE.test(type)) return;
    try {
      const bytes = Uint8Array.from(atob(dataUrl.slice(head.length)), (byte) => byte.charCodeAt(0));
      this.private(new TextDecoder().decode(bytes), name || 'your attachment');
    } catch {
      // What is not base64, the model cannot read either.
    }
  }

  /** A piece of the call that is being written under `key`. Its id and its tool come with the first. */
  callPiece(key: string, piece: CallPiece): void {
    this.transcript.modelPiece(`call ${key}`, piece.args);
    this.partial.add(key, piece);
  }

  /** Reports the call with this id, or every call, even if its arguments never became valid JSON. */
  finishCalls(id?: string): void {
    this.partial.finish(id);
  }

  call(id: string, tool: string, args: unknown): void {
    this.partial.drop(id);
    if (tool) this.transcript.call(id, tool, argumentsOf(args));
  }

  result(callId: string, output: unknown, failed = false): void {
    this.finishCalls(callId);
    const result = openResult(output);
    if (this.isNew('result', callId, this.transcript.callWithId(callId)?.number, result.text))
      this.transcript.result({ ...result, callId, failed: failed || result.failed });
  }
}
