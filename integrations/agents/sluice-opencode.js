// An OpenCode plugin that asks a Sluice gate about every tool call. `sluice gate setup opencode` installs it,
// and fills in these settings.
const SETTINGS = { hook: '', url: '', tokenFile: '', seconds: 0 };

/** Loaded late: OpenCode goes on without a plugin that fails to load, but denies a call whose hook throws. */
const client = async () => (await import(SETTINGS.hook)).default;

export const SluiceGate = async ({ client: opencode, directory, worktree }) => {
  const tops = new Map();
  /** A sub-agent has a session of its own. Its calls count as those of the session that the person sees. */
  const topOf = async (id) => {
    if (!tops.has(id)) {
      const { parentID } = (await opencode.session.get({ path: { id } })).data;
      tops.set(id, parentID ? await topOf(parentID) : id);
    }
    return tops.get(id);
  };
  const sessionOf = async (id) => {
    const top = await topOf(id);
    return { session_id: top, agent_id: top === id ? undefined : id };
  };
  const report = async (id, event) => {
    try {
      await (await client()).report(SETTINGS, { ...(await sessionOf(id)), ...event });
    } catch {
      // The prompt goes on, and its URLs have no source.
    }
  };

  return {
    'chat.message': ({ sessionID }, { parts }) => {
      // A synthetic part is the text of an attached file, or OpenCode's own.
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic);
      return report(sessionID, { prompt: typed.map((part) => part.text).join('\n') });
    },
    'tool.execute.before': async ({ tool, sessionID }, { args }) => {
      // Outside a repository, the worktree is the root of the file system.
      const project = worktree && worktree !== '/' ? worktree : directory;
      const call = { tool_name: tool, tool_input: args, cwd: directory, project_dir: project };
      const { objection } = await client();
      const reason = await objection(
        SETTINGS,
        { ...(await sessionOf(sessionID)), ...call },
        SETTINGS.seconds,
      );
      // Returning is no more than the lack of an objection: OpenCode's own permissions still apply.
      if (reason !== undefined) throw new Error(reason);
    },
    'tool.execute.after': async ({ tool, sessionID, args }, result) => {
      if (tool !== 'websearch') return;
      await report(sessionID, { tool_name: tool, tool_input: args, tool_response: result?.output });
    },
  };
};
