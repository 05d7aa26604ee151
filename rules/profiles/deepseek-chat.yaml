# yaml-language-server: $schema=../profile.schema.json
version: 1
id: deepseek-chat
name: DeepSeek chat
verified: unconfirmed
origins: [https://chat.deepseek.com]
selectors:
  assistant: .ds-markdown
  composer: textarea#chat-input
dependencies:
  - { origin: https://fe-static.deepseek.com, path: /chat/, type: script }
  - { origin: https://fe-static.deepseek.com, path: /chat/, type: style }
  - { origin: https://fe-static.deepseek.com, path: /chat/, type: font }
  - { origin: https://fe-static.deepseek.com, path: /chat/, type: fetch }
  - { origin: https://fe-static.deepseek.com, path: /chat/, type: image }
