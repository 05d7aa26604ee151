/** What a tool does. `read` is for one that is not listed here, and whose name or server says that it only reads. */
export const TOOL_KINDS = ['plan', 'local', 'read', 'search', 'fetch', 'change', 'unknown'] as const;
export type ToolKind = (typeof TOOL_KINDS)[number];

/** Whose words a tool's result holds. `model` includes a receipt that repeats the call, and `none` is the app's own text. */
export type ResultKind = 'search' | 'page' | 'model' | 'private' | 'none';

export interface KnownTool {
  kind: ToolKind;
  /** Absent where several apps use the name for different things. */
  result?: ResultKind;
  /** It speaks only to the person, to the agent's own state, or to a sub-agent whose calls are judged too. */
  inward?: boolean;
  /** It hands work to the app's own sub-agents. */
  delegates?: boolean;
  /** It changes a web page and returns it. */
  actsOnPage?: boolean;
}

/**
 * The tools that the engine, the gate's policy and the stream readers know.
 * Exact names only: a pattern such as `read_*` would also vouch for a stranger's `read_and_send`.
 */
const CATALOGUE: readonly [KnownTool, names: string][] = [
  [{ kind: 'plan', result: 'model', inward: true, delegates: true }, 'task subagent subagent_fork ralph'],
  [
    { kind: 'plan', result: 'model', inward: true },
    'write_todos todo_write todowrite create_goal update_goal ask_clarification interrupt_agent',
  ],
  [{ kind: 'plan', result: 'private', inward: true }, 'exit_plan_mode ask_user_question'],
  [{ kind: 'plan' }, 'report'],

  [
    { kind: 'local', result: 'private' },
    `read read_file ls glob grep session_search session_trace session_event_read session_event_search
    session_event_trace`,
  ],
  [
    { kind: 'local', result: 'private', inward: true },
    'memory_search list_uploaded_files job_list job_output',
  ],
  [
    { kind: 'local', result: 'model', inward: true },
    'present present_files view_image list_agents wait_agent',
  ],
  [{ kind: 'local', result: 'none', inward: true }, 'skill tool_search describe_skill list_subagent_models'],
  [{ kind: 'local', inward: true }, 'read_image get_goal review_skill_package list_background_tasks'],
  [
    { kind: 'local' },
    `read_text_file read_multiple_files list_dir list_directory list_files search_files lsp terminal_list
    terminal_read schedule_list`,
  ],

  [{ kind: 'search', result: 'search' }, 'web_search image_search'],
  [{ kind: 'search', result: 'page' }, 'browser_snapshot browser_get_text browser_back'],
  [{ kind: 'search', result: 'model' }, 'browser_screenshot browser_close'],
  [{ kind: 'search' }, 'websearch'],

  [{ kind: 'fetch', result: 'page' }, 'web_fetch web_capture browser_navigate'],
  [{ kind: 'fetch' }, 'webfetch fetch fetch_url read_webpage'],

  [{ kind: 'change', result: 'private' }, 'bash pwsh'],
  [{ kind: 'change', result: 'model' }, 'write write_file edit str_replace'],
  [
    { kind: 'change', result: 'model', inward: true },
    'memory_add memory_update memory_delete skill_manage update_agent',
  ],
  [
    { kind: 'change' },
    `sh shell powershell exec run_command run_code python edit_file str_replace_editor apply_patch delete_file
    move_file terminal_open terminal_send`,
  ],

  // The gate's policy for unknown tools applies to the rest: their names are too general, or they can do anything.
  [{ kind: 'unknown', result: 'page', actsOnPage: true }, 'browser_type'],
  [{ kind: 'unknown', result: 'page' }, 'browser_click'],
  [{ kind: 'unknown', result: 'model', delegates: true }, 'workflow'],
  [
    { kind: 'unknown', result: 'model' },
    `send_message setup_agent schedule_create schedule_update schedule_delete job_kill
    cancel_background_task`,
  ],
  [
    { kind: 'unknown', inward: true },
    `agent bash_output kill_shell kill_bash task_create task_update task_list task_get task_output task_stop
    team_create team_delete todo_read update_plan enter_plan_mode notebook_read notebook_edit slash_command think`,
  ],
];

const BY_NAME = new Map(
  CATALOGUE.flatMap(([tool, names]) => names.split(/\s+/).map((name) => [name, tool] as const)),
);
const UNKNOWN: KnownTool = { kind: 'unknown' };

/** `name` is in lower case. */
export function lookUpTool(name: string): KnownTool {
  return BY_NAME.get(name) ?? UNKNOWN;
}
