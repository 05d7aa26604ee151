# yaml-language-server: $schema=../profile.schema.json
version: 1
id: copilot
name: Copilot
verified: unconfirmed
origins: [https://copilot.microsoft.com]
selectors:
  user: '[data-content="user-message"]'
  assistant: '[data-content="ai-message"]'
  composer: textarea#userInput
