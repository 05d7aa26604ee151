import { isRecord } from '../json-values';

/** Of one message, in either direction. */
export const MAX_MESSAGE_BYTES = 128 << 20;
export const TOO_LARGE = `a message is larger than the proxy's limit of ${MAX_MESSAGE_BYTES >> 20} MiB`;

const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const ENVELOPE_KEY = /^io\.modelcontextprotocol\/(?:protocolVersion|clientInfo|clientCapabilities)$/;

export type Id = string | number;
export type Fields = Record<string, unknown>;

/** A request, a notification or a response. The proxy reads little of each, and leaves the rest to the two ends. */
export interface Message {
  jsonrpc: '2.0';
  id?: Id;
  method?: string;
  params?: Fields;
  result?: Fields;
  error?: Fields;
}

export interface Request extends Message {
  id: Id;
  method: string;
}

/** One end of the connection, as the proxy sees it. */
export interface Peer {
  /** Rejects if the message cannot be delivered, or if a request will get no answer. */
  send(message: Message, headers?: Record<string, string>): Promise<void>;
  /** Resolves when it has taken what was sent so far. */
  drained(): Promise<void>;
}

export interface Server extends Peer {
  close(): Promise<void>;
}

/** Where a peer's messages go. */
export interface Receiver {
  receive(message: Message): void;
  /** A message was dropped for its size. */
  tooLarge(): void;
  /** Nothing more is read until this resolves, so a flood waits in its sender and not in the proxy's memory. */
  ready(): Promise<void>;
  report(line: string): void;
  ended(): void;
}

export function isMessage(value: unknown): value is Message {
  if (!isRecord(value) || value.jsonrpc !== '2.0') return false;
  const { id, method, params, result, error } = value;
  // A list for a method would be a plain name to a lenient server, and no call to the proxy.
  if (method !== undefined && typeof method !== 'string') return false;
  const hasId = typeof id === 'string' || typeof id === 'number';
  if (method === undefined) return (hasId && isRecord(result)) || (result === undefined && isRecord(error));
  return (hasId || id === undefined) && (params === undefined || isRecord(params));
}

export function isRequest(message: Message): message is Request {
  return message.method !== undefined && message.id !== undefined;
}

/** Since revision 2026-07-28 there is no `initialize`, and a client says who it is in each request. */
export function envelopeOf({ params }: Message): Fields | undefined {
  const meta = params?._meta;
  if (!isRecord(meta) || !(VERSION_KEY in meta)) return undefined;
  return Object.fromEntries(Object.entries(meta).filter(([key]) => ENVELOPE_KEY.test(key)));
}
