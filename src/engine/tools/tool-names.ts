import { names } from './shell/invocation';

// Tools are told apart by the words of their names and of their arguments' names, since every agent has its own.
const wordPatterns = new Map<string, RegExp>();
export function word(list: string): RegExp {
  const pattern = wordPatterns.get(list) ?? new RegExp(`(?:^|_)(?:${list})(?:_|$)`);
  wordPatterns.set(list, pattern);
  return pattern;
}
export const SHELL_TOOL = word('bash|sh|zsh|shell|terminal|command|cmd|^(?:exec|execute|run)(?:_script)?$');
export const WINDOWS_TOOL = word('powershell|pwsh');
export const CODE_TOOL = word('python|ipython|jupyter|node|javascript|js|code|repl|interpreter');
export const FILE_TOOL =
  /^(?:(?:read|write|edit|multi_edit|view|create|delete|remove|move|copy|append|list|search|str_replace)(?:_(?:text|multiple))?(?:_(?:files?|dir|directory|editor|based_edit_tool))|read|write|edit|multi_edit|str_replace|apply_patch|ls|glob|grep)$/;
/** Tools that speak only to the person, to the agent's own state, or to a sub-agent whose calls are judged too. */
export const INWARD_TOOLS =
  names(`task subagent subagent_fork ralph interrupt_agent ask_clarification ask_user_question
  write_todos todo_write exit_plan_mode create_goal update_goal present_files view_image read_image skill
  skill_manage tool_search memory_add memory_update memory_search memory_delete list_uploaded_files
  describe_skill review_skill_package list_background_tasks update_agent agent bash_output kill_shell kill_bash
  task_create task_update task_list task_get task_output task_stop team_create team_delete todo_read update_plan
  enter_plan_mode notebook_read notebook_edit slash_command job_list job_output wait_agent list_agents get_goal think`);
export const FETCH_TOOL = word('fetch|webfetch|visit|crawl|scrape|browse|navigate|webpage|capture');

export const PATH_KEY =
  /(?:^|_)(?:paths?|files?|filename|filepath|dir|directory|folder)$|^(?:source|src|destination|dest|dst|target)$/;

export function snakeCase(name: string): string {
  if (/^[a-z\d]*(?:_[a-z\d]+)*$/.test(name)) return name;
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_');
}
