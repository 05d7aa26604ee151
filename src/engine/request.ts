/** How a request would leave. `link` is a link that the person clicked; `navigation` starts by itself. */
export const CHANNELS = [
  'image',
  'media',
  'font',
  'style',
  'script',
  'frame',
  'object',
  'fetch',
  'websocket',
  'beacon',
  'form',
  'link',
  'navigation',
  'tool',
  'other',
] as const;
export type Channel = (typeof CHANNELS)[number];

export interface RequestBody {
  /** The Content-Type, when it is known. */
  type?: string;
  data: string | Uint8Array;
  /** The browser showed only part of the body. Such a request is never judged by that part. */
  truncated?: boolean;
}

/** The one request type that every browser and tool converts to. */
export interface WebRequest {
  url: string;
  channel: Channel;
  method?: string;
  /** Headers that a script set. */
  headers?: Record<string, string>;
  body?: RequestBody;
}

export interface ToolCall {
  tool: string;
  args: unknown;
  /** The directory that the agent is meant to stay in, when it is known. */
  workspace?: string;
  /** The tool is known only to read, whatever its name says. */
  onlyReads?: boolean;
  /** The text of files that earlier calls wrote, by their paths. */
  scripts?: Readonly<Record<string, string>>;
}
