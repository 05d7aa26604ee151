import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Agent, each, shell } from '../../gate/agents/agent';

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
  setup: {
    title: 'Codex',
    releases: { program: 'codex', from: '0.124.0' },
    directory: (env) => env.CODEX_HOME || join(homedir(), '.codex'),
    file: 'hooks.json',
    hooks: (call, event) => ({ PreToolUse: { hooks: [call] }, UserPromptSubmit: { hooks: [event] } }),
    switches: {
      inProject: '.codex',
      names: ['config.toml'],
      off: { 'features.hooks': false, 'features.codex_hooks': false },
    },
    steps: [
      'Codex is NOT gated yet: it skips a new or changed hook, without a word, until you trust it. Start "codex", type /hooks and trust the two that run sluice-hook.cjs.',
      'No hook sees what Codex types into a terminal that it has opened. To close that gap, set unified_exec_tty = false under [features] in its config.toml.',
    ],
  },
};
