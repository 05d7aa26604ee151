# yaml-language-server: $schema=../profile.schema.json
version: 1
id: anythingllm
name: AnythingLLM
verified: source
verifiedWith: Mintplex-Labs/anything-llm 72aabbd
recognise:
  - ["#primary-prompt-input"]
selectors:
  # Turns have no class of their own, only the ones that align them.
  user: "#chat-history .group.w-full.justify-end"
  assistant: "#chat-history .group.w-full.justify-start"
  composer: "#primary-prompt-input"
dependencies:
  - { origin: https://www.google.com, path: /s2/favicons, type: image }
