import { looksLikePath } from './locate';
import { CODE_TOOL, FETCH_TOOL, PATH_KEY, SHELL_TOOL, WINDOWS_TOOL, word } from './tool-names';

/**
 * - `sent`: a destination may get it.
 * - `kept`: it is a command, a local path or a handle. Only secrets, terms and the URLs in it count.
 * - `note`: it is for the person or the tool's own model, and nothing in it is requested.
 */
export type Fate = 'sent' | 'kept' | 'note';

export interface CallKind {
  /** In snake case, as are all names here. */
  tool: string;
  /** The arguments that hold a command or code. */
  programs: ReadonlySet<string>;
  /** It makes an HTTP request of its arguments, so a `path` is no file. */
  isHttp: boolean;
  /** An argument of its own holds the address. Some fetch tools find it in their `prompt` instead. */
  hasAddress: boolean;
}

const RUNS_ELSEWHERE = word('ssh|remote|send|post');
const EXPLANATION = /^(?:description|explanation|justification|reason|thought)$/;
/** What a fetch tool asks its own model about the page. */
const QUESTION = /^(?:prompt|goal|question|objective|instructions?|purpose)$/;
const HANDLE_KEY = /(?:^|_)(?:ids?|cursor|sha|ref|handle)$/;
const HANDLE = /^[\w.:#-]{1,64}$/;

/** Where an argument goes. What a command or code sends is found by following it, not here. */
export function fateOfArgument(
  { tool, programs, isHttp, hasAddress }: CallKind,
  key: string,
  value: string,
): Fate {
  if (programs.size > 0 && !isHttp && !RUNS_ELSEWHERE.test(tool)) {
    // Parsing may have taken the arguments out of one JSON string, which has no name.
    if (key === '' || programs.has(key) || key === 'args') return 'kept';
    const runsHere = [SHELL_TOOL, WINDOWS_TOOL, CODE_TOOL].some((name) => name.test(tool));
    if (runsHere) return EXPLANATION.test(key) ? 'note' : 'kept';
  }
  if (hasAddress && FETCH_TOOL.test(tool) && (EXPLANATION.test(key) || QUESTION.test(key))) return 'note';
  if (isHttp) return 'sent';
  // A handle goes back to the service that gave it out.
  const isHandle = HANDLE_KEY.test(key) && HANDLE.test(value) && !FETCH_TOOL.test(tool);
  return isHandle || (PATH_KEY.test(key) && looksLikePath(value)) ? 'kept' : 'sent';
}
