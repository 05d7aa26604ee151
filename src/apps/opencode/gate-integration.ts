import { homedir } from 'node:os';
import { join } from 'node:path';
import plugin from '../../../integrations/agents/sluice-opencode.js?raw';
import { type Agent, each, shell } from '../../gate/agents/agent';

/** A result's own address, as a line of text or a field of JSON. The links in its page text do not count. */
const RESULT_URL = /(?:^URL: |"url": ?")(https?:\/\/[^\s"]+)/gm;
/** The name, an escape in a name, and the ways to a global whose name is put together. */
const MAY_FETCH = /\b(?:fetch|globalThis|eval|Function|constructor)\b|\\u/;

export const opencode: Agent = {
  tools: {
    ...each('bash shell', shell),
    subagent: 'task',
    // The tools that its code calls pass the hook one by one, but its `fetch` does not.
    execute: (args) => ({ tool: MAY_FETCH.test(String(args.code)) ? 'run_code' : 'task', args }),
    list: 'ls',
    multiedit: 'edit',
    patch: 'apply_patch',
    ...each('todowrite todoread', 'todo_write'),
    ...each('plan_enter plan_exit', 'exit_plan_mode'),
    question: 'ask_user_question',
    codesearch: 'web_search',
  },
  unprompted: ['execute'],
  // Its plans and long tool results.
  ownFolder: () => /^.*\/\.local\/share\/opencode\/(?:plans|tool-output)\//,
  searchResults: (tool, response) =>
    tool === 'websearch' && typeof response === 'string'
      ? Array.from(response.matchAll(RESULT_URL), ([, url = '']) => url)
      : [],
  setup: {
    title: 'OpenCode',
    releases: { program: 'opencode', from: '1.2.27', below: '3.0.0' },
    directory: (env) => join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode'),
    file: join('plugins', 'sluice-gate.js'),
    plugin,
    steps: ['Restart OpenCode. Version 2 keeps a server running, so also run "opencode service restart".'],
  },
};
