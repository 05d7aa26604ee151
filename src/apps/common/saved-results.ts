import { lookUpTool } from '../../engine/tools/catalogue';
import { jsonLines, pathIn, resultKind } from './tool-results';
import type { ToolResult, Transcript } from './transcript';

const FOLDER = '.tool-results';
const NOTICE =
  /^\[Full (\S+) output saved to (\/mnt\/user-data\/outputs\/\.tool-results\/\1-[0-9a-f]{12}\.(?:txt|log)) .*\n(\[Preview kind: json)?/;
const READERS = /^(read_file|grep)$/;
/** These change no file but the one that they name. */
const EDITORS = /^(write_file|str_replace)$/;
const READ_ONLY =
  /^(read_file|grep|glob|ls|memory_search|list_(uploaded_files|background_tasks)|review_skill_package)$/;

interface Saved {
  /** The call whose result the file holds. */
  callId: string;
  isJson: boolean;
}

/**
 * DeerFlow saves a large result as a file, and gives the model a preview. What the model reads back is still that
 * tool's result, as long as the model cannot have written the file.
 */
export class SavedResults {
  private readonly files = new Map<string, Saved>();
  /** The ids of files that a call may have written to. */
  private readonly touched = new Set<string>();
  /** Code can change a file without naming it, and can leave a process behind to do so later. */
  private codeRan = false;

  constructor(private readonly transcript: Transcript) {}

  noteCall(tool: string, args: unknown): void {
    const isCode = resultKind(tool, args) === 'private' && !READ_ONLY.test(tool);
    if (!isCode && !EDITORS.test(tool)) return;
    this.codeRan ||= isCode;
    const target = isCode ? JSON.stringify(args) : pathIn(args);
    const named = isCode && target.includes(FOLDER) ? [target, ...this.files.keys()].join() : target;
    for (const id of idsIn(named)) this.touched.add(id);
  }

  /** Passes any result on to the transcript, and returns what that does. */
  read(result: ToolResult): boolean {
    const { transcript } = this;
    const { callId, text } = result;
    const { tool = result.tool ?? '', args } = transcript.callWithId(callId) ?? {};
    // The history leaves out what a sub-agent ran.
    if (lookUpTool(tool).delegates && transcript.replaying) this.codeRan = true;

    const saved = READERS.test(tool) ? this.files.get(pathIn(args)) : undefined;
    if (saved && !idsIn(pathIn(args)).some((id) => this.touched.has(id))) {
      // A failed result is outside content that sources nothing.
      const failed = result.failed || this.codeRan || transcript.startSeen === false;
      const data = saved.isJson ? jsonLines(text) : undefined;
      return transcript.result({ callId: saved.callId, text, failed, data, readBack: true });
    }
    const [, savedBy, path, json] = NOTICE.exec(text) ?? [];
    if (!path || savedBy !== tool) return transcript.result(result);
    if (args && !result.failed) this.files.set(path, { callId, isJson: !!json });
    return transcript.result({ ...result, partial: true, data: json && jsonLines(text) });
  }
}

/** The random parts of saved files' names, however the paths are spelt. */
function idsIn(text: string): string[] {
  return text.toLowerCase().match(/[0-9a-f]{12}(?=\.(txt|log))/g) ?? [];
}
