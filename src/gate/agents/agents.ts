import { claudeCode } from '../../apps/claude-code/gate-integration';
import { codex } from '../../apps/codex/gate-integration';
import { gemini } from '../../apps/gemini/gate-integration';
import { opencode } from '../../apps/opencode/gate-integration';
import type { Agent } from './agent';

/** The command-line agents, by the name of their app. */
export const AGENTS = new Map<string, Agent>(
  Object.entries({ 'claude-code': claudeCode, codex, gemini, opencode }),
);
