# yaml-language-server: $schema=../profile.schema.json
version: 1
id: chatgpt
name: ChatGPT
verified: unconfirmed
origins: [https://chatgpt.com]
selectors:
  user: '[data-message-author-role="user"]'
  assistant: '[data-message-author-role="assistant"]'
  composer: '#prompt-textarea'
