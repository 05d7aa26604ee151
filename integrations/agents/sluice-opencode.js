// A plugin for OpenCode 1 and 2 that asks a Sluice gate about every tool call. `sluice gate setup opencode` installs
// it, and fills in these settings.
const SETTINGS = { hook: '', url: '', tokenFile: '', seconds: 0 };

/** Loaded late: OpenCode goes on without a plugin that fails to load, but denies a call whose hook throws. */
const client = async () => (await import(SETTINGS.hook)).default;

/** `parentOf` gives the id of a session's parent, if it has one. */
function gateFor(parentOf, directory, root) {
  // Outside a repository, the root is that of the file system.
  const place = { cwd: directory, project_dir: root && root !== '/' ? root : directory };
  const tops = new Map();
  /** A sub-agent has a session of its own. Its calls count as those of the session that the person sees. */
  const topOf = async (id) => {
    if (!tops.has(id)) {
      const parent = await parentOf(id);
      tops.set(id, parent ? await topOf(parent) : id);
    }
    return tops.get(id);
  };
  const sessionOf = async (id) => {
    const top = await topOf(id);
    return { session_id: top, agent_id: top === id ? undefined : id };
  };
  return {
    async check(id, tool, args) {
      const call = { ...(await sessionOf(id)), ...place, tool_name: tool, tool_input: args };
      const reason = await (await client()).objection(SETTINGS, call, SETTINGS.seconds);
      // Returning is no more than the lack of an objection: OpenCode's own permissions still apply.
      if (reason !== undefined) throw new Error(reason);
    },
    async report(id, event) {
      try {
        await (await client()).report(SETTINGS, { ...(await sessionOf(id)), ...event });
      } catch {
        // The prompt goes on, and its URLs have no source.
      }
    },
  };
}

/** OpenCode 1. */
export const SluiceGate = async ({ client: opencode, directory, worktree }) => {
  const parentOf = async (id) => (await opencode.session.get({ path: { id } })).data.parentID;
  const { check, report } = gateFor(parentOf, directory, worktree);
  return {
    'chat.message': ({ sessionID }, { parts }) => {
      // A synthetic part is the text of an attached file, or OpenCode's own.
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic);
      return report(sessionID, { prompt: typed.map((part) => part.text).join('\n') });
    },
    'tool.execute.before': ({ tool, sessionID }, { args }) => check(sessionID, tool, args),
    'tool.execute.after': async ({ tool, sessionID, args }, result) => {
      if (tool !== 'websearch') return;
      await report(sessionID, { tool_name: tool, tool_input: args, tool_response: result?.output });
    },
  };
};

/** OpenCode 2. */
async function setup({ tool: tools, session, location }) {
  // The last releases of OpenCode 1 call this too, with no tools.
  if (!tools) return;
  const parentOf = async (sessionID) => (await session.get({ sessionID })).parentID;
  const { check, report } = gateFor(parentOf, location.directory, location.project?.directory);
  await tools.hook('execute.before', ({ sessionID, tool, input }) => check(sessionID, tool, input));
  await tools.hook('execute.after', async ({ sessionID, tool, input, result }) => {
    if (tool !== 'websearch') return;
    const response = JSON.stringify(result?.output);
    await report(sessionID, { tool_name: tool, tool_input: input, tool_response: response });
  });
  await session.hook('prompt', ({ sessionID, prompt }) => report(sessionID, { prompt: prompt.text }));
}

export default { id: 'sluice-gate', server: SluiceGate, setup };
