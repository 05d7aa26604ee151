import { homedir } from 'node:os';
import { join } from 'node:path';
import * as v from 'valibot';
import { type Agent, each, shell } from '../../gate/agents/agent';

/** Between the lists stand texts that a model wrote, which vouch for nothing. */
const SearchSchema = v.object({
  results: v.array(
    v.fallback(v.object({ content: v.array(v.object({ url: v.string() })) }), { content: [] }),
  ),
});

const MANAGED =
  { darwin: '/Library/Application Support/ClaudeCode', win32: 'C:\\Program Files\\ClaudeCode' }[
    process.platform as string
  ] ?? '/etc/claude-code';

export const claudeCode: Agent = {
  tools: {
    Bash: shell,
    Monitor: (args) => (args.ws === undefined ? shell(args) : undefined),
    // Its `prompt` goes to the agent's own model, not to the site.
    WebFetch: ({ url }) => ({ tool: 'web_fetch', args: { url } }),
    WebSearch: 'web_search',
    ...each('MultiEdit NotebookEdit', 'edit'),
    ...each('Agent Task', 'task'),
    ...each(
      'TodoWrite ScheduleWakeup TaskCreate TaskUpdate TaskGet TaskList TaskStop TaskOutput ReportFindings',
      'todo_write',
    ),
    ...each('EnterPlanMode ExitPlanMode', 'exit_plan_mode'),
    AskUserQuestion: 'ask_user_question',
    ListAgents: 'list_agents',
    ToolSearch: 'tool_search',
  },
  asksIn: (mode, tool) =>
    mode === 'default' || mode === 'plan' || (mode === 'acceptEdits' && !/^(?:write|edit)$/i.test(tool)),
  takesQuestions: true,
  // It keeps plans there, and reads its skills, its memory and long tool results from there.
  ownFolder: (tool) =>
    tool === 'Read' ? /^.*\/\.claude\/(?:plans|projects|skills|plugins)\// : /^.*\/\.claude\/plans\//,
  // The result of a background task or of another agent arrives as a prompt, wrapped in a tag.
  typedPart: (prompt) => (/^\s*<[a-z]+(?:[-_][a-z]+)+[ >]/.test(prompt) ? '' : prompt),
  searchResults: (tool, response) => {
    const parsed = v.safeParse(SearchSchema, response);
    if (tool !== 'WebSearch' || !parsed.success) return [];
    return parsed.output.results.flatMap(({ content }) => content.map(({ url }) => url));
  },
  setup: {
    title: 'Claude Code',
    releases: { program: 'claude', from: '2.0.0' },
    directory: (env) => env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'),
    file: 'settings.json',
    hooks: (call, event) => ({
      PreToolUse: { hooks: [{ ...call, onFailure: 'block' }] },
      UserPromptSubmit: { hooks: [event] },
      PostToolUse: { matcher: 'WebSearch', hooks: [event] },
    }),
    switches: {
      inProject: '.claude',
      names: ['settings.json', 'settings.local.json'],
      managed: join(MANAGED, 'managed-settings.json'),
      off: { disableAllHooks: true, allowManagedHooksOnly: true },
    },
    steps: ['Restart Claude Code.'],
  },
};
