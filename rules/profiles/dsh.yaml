# yaml-language-server: $schema=../profile.schema.json
version: 1
id: dsh
name: DeepSeek Harness
verified: run
verifiedWith: "@deepseek-ai/dsh 0.1.0-rc.8"
recognise:
  - ["[data-composer-card] textarea"]
  # From the source of 0.1.5.
  - ["[data-composer-card] [data-composer-input]"]
selectors:
  user: '[data-chat-flow-kind="user"]'
  assistant: '[data-chat-flow-kind="assistant-step"]'
  composer: "[data-composer-card] :is(textarea, [data-composer-input])"
reader: dsh
