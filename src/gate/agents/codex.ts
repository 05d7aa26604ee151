import { type Agent, each, shell } from './agent';

export const codex: Agent = {
  tools: {
    // Its hooks call every shell tool by this name.
    Bash: shell,
    // The patch comes as `command`, but no shell reads it.
    apply_patch: ({ command, ...rest }) => ({ tool: 'apply_patch', args: { ...rest, patch: command } }),
    ...each('spawn_agent send_input followup_task', 'task'),
    update_plan: 'todo_write',
    request_user_input: 'ask_user_question',
  },
  modelChoosesCwd: true,
  // It also says `default` with its sandbox off, and then runs commands unasked.
  asksIn: (mode) => (mode === 'default' ? undefined : false),
};
