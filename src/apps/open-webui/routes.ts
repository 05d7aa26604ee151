import type { TappedRoute } from '../common/tapped-route';

const OPEN_WEBUI_URGENT = /"(function_call|sources?|citation|action)/;

function openWebUiWords(frame: string): boolean {
  return /^42\["(chat-)?events"/.test(frame) && !OPEN_WEBUI_URGENT.test(frame);
}

export const OPEN_WEBUI_ROUTES: readonly TappedRoute[] = [
  { reader: 'open-webui', path: /\/ws\/socket\.io\/?$/, polled: true, wordsOnly: () => openWebUiWords },
  { reader: 'open-webui', path: /\/api\/(chat\/completions|v1\/chats\/[\da-f-]{36})$/ },
];
