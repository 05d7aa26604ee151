# yaml-language-server: $schema=../profile.schema.json
version: 1
id: chatgpt
name: ChatGPT
verified: unconfirmed
origins: [https://chatgpt.com]
selectors:
  user: '[data-message-author-role="user"]'
  assistant: '[data-message-author-role="assistant"]'
  composer: "#prompt-textarea"
dependencies:
  - { origin: https://cdn.oaistatic.com, path: /assets/, type: script }
  - { origin: https://cdn.oaistatic.com, path: /assets/, type: style }
  - { origin: https://cdn.oaistatic.com, path: /assets/, type: font }
  - { origin: https://cdn.oaistatic.com, path: /assets/, type: image }
  - { origin: https://ws.chatgpt.com, path: /, type: websocket }
