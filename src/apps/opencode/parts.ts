import { USER_ORIGIN } from '../../engine/conversation/origin';
import { type Fields, fields, string } from '../common/json';
import type { ThreadLog } from '../common/thread-log';
import type { KnownTools } from '../common/tool-results';

export const knownTools: KnownTools = (tool) => {
  if (/^(web|code)search$/.test(tool)) return 'search';
  if (tool === 'webfetch') return 'page';
  if (/^(read|glob|grep|list|bash|lsp|skill|question)$/.test(tool)) return 'private';
  const isReceipt =
    /^(write|(multi)?edit|(apply_)?patch|todo(write|read)|task|plan_(enter|exit)|invalid)$/.test(tool);
  return isReceipt ? 'model' : undefined;
};

/** Reads a part of a message, as it stands now. A sub-agent's prompt is the model's, though its role is `user`. */
export function readPart(part: Fields, isPersons: boolean, log: ThreadLog): void {
  const { id, type, text, tool, state, filename, url, synthetic } = part;
  if (type === 'tool') {
    const { status, input, output, error } = fields(state);
    if (status === 'pending') return;
    log.call(string(id), string(tool), input);
    if (status === 'completed') log.result(string(id), output);
    else if (status === 'error') log.result(string(id), error, true);
  } else if (type === 'file') {
    log.attachment(string(filename), string(url));
  } else if (isPersons) {
    // The server adds the text of a file that the person names.
    log.private(string(text), synthetic ? 'your attachment' : USER_ORIGIN);
  } else {
    log.model(string(text) || string(part.prompt));
  }
}
