# yaml-language-server: $schema=../profile.schema.json
version: 1
id: deerflow
name: DeerFlow
verified: run
verifiedWith: bytedance/deer-flow f1f4af9
recognise:
  - ['[data-testid="main-message-list"]', 'textarea[name="message"]']
selectors:
  user: .is-user
  assistant: .is-assistant
  composer: 'textarea[name="message"]'
  sideChat: '[data-testid="sidecar-panel"]'
threads:
  - /workspace/chats/{thread}
  - /workspace/agents/*/chats/{thread}
proxyPaths: [/_next/image]
reader: deerflow
