import type { AgentSetup } from '../setup/agent-hooks';

export type Args = Record<string, unknown>;

/** The known tool that does the same, and how to say the arguments as that tool takes them. */
export type Translation = string | ((args: Args) => { tool: string; args: Args } | undefined);

/** What is particular to one command-line agent. */
export interface Agent {
  /** By the agent's own names. A tool that is not listed is judged as it comes. */
  tools: Record<string, Translation>;
  /** By its own names, the tools that it runs without a prompt, whatever the operator has set. */
  unprompted?: string[];
  /** Matches the start of a path where this tool works by design, although that is outside the project. */
  ownFolder?: (tool: string) => RegExp | undefined;
  /** The directory that it reports with a call is the model's choice, and so must not pass for the project. */
  modelChoosesCwd?: boolean;
  /** Whether the agent asks before it runs this known tool. Undefined if the permission mode does not tell. */
  asksIn?: (mode: string, tool: string) => boolean | undefined;
  /** Its hook can put a question to its own prompt. */
  takesQuestions?: boolean;
  /** The part of a prompt that the person wrote. */
  typedPart?: (prompt: string) => string;
  /** The URLs that a search tool's result lists. */
  searchResults?: (tool: string, response: unknown) => string[];
  setup: AgentSetup;
}

/** A shell tool's `description` is a caption for the person. It is not run, and goes nowhere. */
export function shell({ description: _caption, ...args }: Args): { tool: string; args: Args } {
  return { tool: 'bash', args };
}

/** Gives several tools one translation. */
export function each(names: string, translation: Translation): Record<string, Translation> {
  return Object.fromEntries(names.split(' ').map((name) => [name, translation]));
}
