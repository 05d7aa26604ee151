# yaml-language-server: $schema=../profile.schema.json
version: 1
id: llama-cpp
name: llama.cpp
verified: run
verifiedWith: llama.cpp b9222
recognise:
  - ['[aria-label="Assistant message with actions"]']
selectors:
  assistant: '[aria-label="Assistant message with actions"]'
threads:
  - /#/chat/{thread}
