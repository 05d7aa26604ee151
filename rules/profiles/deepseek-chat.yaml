# yaml-language-server: $schema=../profile.schema.json
version: 1
id: deepseek-chat
name: DeepSeek chat
verified: unconfirmed
origins: [https://chat.deepseek.com]
selectors:
  assistant: .ds-markdown
  composer: textarea#chat-input
