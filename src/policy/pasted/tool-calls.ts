import type { ToolCall } from '../../engine/request';

const NAME_KEYS = ['tool', 'tool_name', 'toolName', 'name'];
const ARGUMENT_KEYS = ['args', 'arguments', 'tool_input', 'toolArgs', 'input', 'parameters'];

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The calls in JSON or JSON Lines, however deep a model's API, an MCP message or a hook wraps them. */
export function toolCallsIn(text: string): ToolCall[] {
  if (!/^\s*[[{]/.test(text)) return [];
  const calls: ToolCall[] = [];
  const open: unknown[] = [parseJson(text) ?? text.split('\n').map(parseJson)];
  for (const value of open) {
    if (typeof value !== 'object' || value === null) continue;
    const fields = value as Record<string, unknown>;
    const tool = NAME_KEYS.map((key) => fields[key]).find((name) => typeof name === 'string');
    const args = ARGUMENT_KEYS.map((key) => fields[key]).find((given) => given !== undefined);
    if (tool && args !== undefined) {
      calls.push({ tool, args: (typeof args === 'string' && parseJson(args)) || args });
    } else if (fields.command !== undefined) {
      // The arguments of a shell tool, copied without its name.
      calls.push({ tool: 'bash', args: fields });
    } else for (const child of Object.values(fields)) open.push(child);
  }
  return calls;
}
