import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Agent, each, shell } from '../../gate/agents/agent';

/** The text of the files that a prompt names with `@` follows this line. */
const ATTACHED = '--- Content from referenced files ---';
const HOOK_NAME = 'sluice-gate';

export const gemini: Agent = {
  tools: {
    run_shell_command: ({ dir_path, ...args }) => shell(dir_path ? { ...args, cwd: dir_path } : args),
    // It fetches each word of `prompt` that has "://" in it, whole.
    web_fetch: (args) => {
      const words = typeof args.prompt === 'string' ? args.prompt.split(/\s+/) : [];
      return { tool: 'web_fetch', args: { ...args, urls: words.filter((word) => word.includes('://')) } };
    },
    google_web_search: 'web_search',
    replace: 'edit',
    read_many_files: ({ include, ...args }) => ({
      tool: 'read_multiple_files',
      args: { ...args, files: include },
    }),
    ...each('grep_search search_file_content', 'grep'),
    ...each('invoke_agent complete_task', 'task'),
    ...each('update_topic tracker_create_task tracker_update_task', 'todo_write'),
    enter_plan_mode: 'exit_plan_mode',
    ask_user: 'ask_user_question',
    activate_skill: 'skill',
  },
  // It takes no question: a hook's "ask" replaces the person's own denial, and hangs a run that has no terminal.
  // Its plans and long tool results.
  ownFolder: () => /^.*\/\.gemini\/tmp\/[^/]+\//,
  // What other hooks add is wrapped in this tag.
  typedPart: (prompt) =>
    prompt
      .split(ATTACHED, 1)
      .join()
      .replace(/<hook_context>.*<\/hook_context>/s, ''),
  setup: {
    title: 'Gemini CLI',
    releases: { program: 'gemini', from: '0.27.0' },
    directory: (env) => join(env.GEMINI_CLI_HOME || homedir(), '.gemini'),
    file: 'settings.json',
    hooks: (call, event) => ({
      BeforeTool: { hooks: [{ ...call, timeout: call.timeout * 1000, name: HOOK_NAME }] },
      BeforeAgent: { hooks: [{ ...event, timeout: event.timeout * 1000, name: 'sluice-sources' }] },
    }),
    usesPowerShell: true,
    switches: {
      inProject: '.gemini',
      names: ['settings.json'],
      off: { 'hooksConfig.enabled': false, 'hooksConfig.disabled': HOOK_NAME },
    },
    steps: [
      'Restart Gemini CLI. It runs no hooks, and so is not gated, in a folder that you have not trusted.',
    ],
  },
};
