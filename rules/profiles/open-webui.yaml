# yaml-language-server: $schema=../profile.schema.json
version: 1
id: open-webui
name: Open WebUI
verified: run
verifiedWith: open-webui 0.12.4
recognise:
  - [.user-message .chat-user]
  - ['link[rel="search"][title="Open WebUI"]']
selectors:
  user: .chat-user
  assistant: .chat-assistant
threads:
  - /c/{thread}
dependencies:
  - { origin: https://www.google.com, path: /s2/favicons, type: image }
reader: open-webui
