# yaml-language-server: $schema=../profile.schema.json
version: 1
id: opencode
name: OpenCode
verified: run
verifiedWith: opencode-ai 1.19.5
recognise:
  - ["script#oc-theme-preload-script"]
selectors:
  user: '[data-slot="user-message-text"]'
  assistant: '[data-slot="session-turn-assistant-content"]'
  composer: '[data-component="prompt-input"]'
threads:
  - /session/{thread}
reader: opencode
unseen: [instructions]
