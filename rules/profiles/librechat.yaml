# yaml-language-server: $schema=../profile.schema.json
version: 1
id: librechat
name: LibreChat
verified: unconfirmed
recognise:
  - ['meta[name="description"][content^="LibreChat"]']
  - [".user-turn", ".agent-turn"]
selectors:
  user: .user-turn
  assistant: .agent-turn
threads:
  - /c/{thread}
dependencies:
  - { origin: https://www.google.com, path: /s2/favicons, type: image }
reader: librechat
