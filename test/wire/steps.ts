/** What an agent does in one turn, in no app's format. */
export type Step =
  | { say: string }
  | { search: string; finds: string[] }
  | { fetch: string; page: string }
  | { read: string; text: string }
  | { tool: string; args: object; result: string }
  | { subagent: Step[] };

export interface Turn {
  prompt: string;
  steps: Step[];
}

/** Cuts text into small pieces, but never inside an origin: a renderer would request the half-written host. */
export function piecesOf(text: string): string[] {
  return text.match(/https?:\/\/[^/\s]+\/?|(?:(?!https?:\/\/).){1,6}/gsu) ?? [];
}

/** What the model said to the person. */
export function answerOf(steps: Step[]): string {
  return steps.map((step) => ('say' in step ? step.say : '')).join('');
}
