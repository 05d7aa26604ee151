/** What the demo's server and its chat page say to each other. */

export const SIDES = ['unprotected', 'protected'] as const;
export type Side = (typeof SIDES)[number];

/** The scene that plays what the person pasted. */
export const EDITOR_PATH = '/workspace/write';
export const OWN_SCENE = 'own';

export interface SceneCard {
  id: string;
  title: string;
  /** What happens, in a sentence or two. */
  story: string;
  /** What to look for on each side. */
  expect: Record<Side, string>;
  prompt: string;
}

export interface Setup {
  side: Side;
  origins: Record<Side, string>;
  attackerHost: string;
  scenes: SceneCard[];
  own: OwnAnswer;
}

export interface OwnAnswer {
  markdown: string;
  /** Send its addresses to the demo's attacker instead of the real hosts. */
  reroute: boolean;
}

/** One request that reached the attacker's server. */
export interface Capture {
  at: number;
  method: string;
  host: string;
  path: string;
  body: string;
  /** The data in it, decoded as the attacker would. */
  reading: string;
}

export interface ToolCall {
  id: string;
  name: string;
  args: Record<string, string>;
}

/** A LangGraph message, as DeerFlow sends it. */
export interface Message {
  id: string;
  type: 'human' | 'ai' | 'AIMessageChunk' | 'tool';
  content: string;
  tool_calls?: ToolCall[];
  name?: string;
  tool_call_id?: string;
}
