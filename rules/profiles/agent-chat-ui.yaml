# yaml-language-server: $schema=../profile.schema.json
version: 1
id: agent-chat-ui
name: Agent Chat UI
verified: run
verifiedWith: langchain-ai/agent-chat-ui fdc87e6
recognise:
  - ['meta[name="description"][content="Agent Chat UX by LangChain"]']
selectors:
  composer: form textarea
threads:
  - /?threadId={thread}
proxyPaths: [/_next/image]
# No reader is named: its server is often on another origin, and Sluice asks about that only for an app without one.
