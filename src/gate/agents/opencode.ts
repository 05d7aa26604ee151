import { type Agent, each, shell } from './agent';

/** A result's own address, as a line of text or a field of JSON. The links in its page text do not count. */
const RESULT_URL = /(?:^URL: |"url": ?")(https?:\/\/[^\s"]+)/gm;

export const opencode: Agent = {
  tools: {
    bash: shell,
    list: 'ls',
    multiedit: 'edit',
    patch: 'apply_patch',
    ...each('todowrite todoread', 'todo_write'),
    ...each('plan_enter plan_exit', 'exit_plan_mode'),
    question: 'ask_user_question',
    codesearch: 'web_search',
  },
  // Its plans and long tool results.
  ownFolder: () => /^.*\/\.local\/share\/opencode\/(?:plans|tool-output)\//,
  searchResults: (tool, response) =>
    tool === 'websearch' && typeof response === 'string'
      ? Array.from(response.matchAll(RESULT_URL), ([, url = '']) => url)
      : [],
};
