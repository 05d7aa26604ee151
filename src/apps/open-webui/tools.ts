import type { ResultKind } from '../../engine/tools/catalogue';
import type { TranscriptOptions } from '../common/transcript';

/** The built-in tools of Open WebUI 0.12, by whose words their results hold. */
const TOOLS: readonly [ResultKind, staysInApp: boolean, names: string][] = [
  ['search', false, 'search_web'],
  ['page', false, 'fetch_url'],
  ['private', false, 'execute_code'],
  [
    'model',
    false,
    'notify generate_image edit_image delegate_task timer create_automation update_automation',
  ],
  [
    'private',
    true,
    `ask_user list_memories list_memory_paths read_memory_path search_memories search_notes view_note search_chats
    view_chat search_channels search_channel_messages view_channel_message view_channel_thread list_knowledge
    list_knowledge_bases search_knowledge_bases query_knowledge_bases search_knowledge_files query_knowledge_files
    grep_knowledge_files view_knowledge_file kb_exec list_chat_files query_chat_files grep_chat_files view_file
    view_skill read_skill_file grep_skill_files list_automations search_calendar_events`,
  ],
  [
    'model',
    true,
    `add_memory update_memory replace_memory_content delete_memory write_note replace_note_content create_skill
    update_skill_files create_tasks update_task toggle_automation delete_automation create_calendar_event
    update_calendar_event delete_calendar_event`,
  ],
  ['none', true, 'get_current_timestamp calculate_timestamp search_tools'],
];

const BY_NAME = new Map(
  TOOLS.flatMap(([result, staysInApp, names]) =>
    names.split(/\s+/).map((name) => [name, { result, staysInApp }]),
  ),
);

export const OPEN_WEBUI_TOOLS: TranscriptOptions = {
  knownTools: (tool) => BY_NAME.get(tool)?.result,
  staysInApp: (tool) => BY_NAME.get(tool)?.staysInApp === true,
  hidesSearches: (tool) => tool === 'delegate_task',
};
