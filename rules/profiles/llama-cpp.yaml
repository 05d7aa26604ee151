# yaml-language-server: $schema=../profile.schema.json
version: 1
id: llama-cpp
name: llama.cpp
verified: run
verifiedWith: llama.cpp b9222
recognise:
  - ['[aria-label="Assistant message with actions"]']
  - ['.conversation-chat-form [data-slot="input-area"] textarea']
selectors:
  user: '[aria-label="User message with actions"]'
  assistant: '[aria-label="Assistant message with actions"]'
  composer: '[data-slot="input-area"] textarea'
threads:
  - /#/chat/{thread}
