# yaml-language-server: $schema=../profile.schema.json
version: 1
id: open-webui
name: Open WebUI
verified: unconfirmed
recognise:
  - [.user-message .chat-user]
  - ['link[rel="search"][title="Open WebUI"]']
selectors:
  user: .chat-user
  assistant: .chat-assistant
dependencies:
  - { origin: https://www.google.com, path: /s2/favicons, type: image }
