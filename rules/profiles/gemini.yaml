# yaml-language-server: $schema=../profile.schema.json
version: 1
id: gemini
name: Gemini
verified: unconfirmed
origins: [https://gemini.google.com]
selectors:
  user: .query-text
  assistant: model-response
  composer: rich-textarea .ql-editor
dependencies:
  - { origin: https://www.gstatic.com, path: /_/mss/boq-bard-web/, type: script }
  - { origin: https://www.gstatic.com, path: /_/mss/boq-bard-web/, type: style }
  - { origin: https://fonts.gstatic.com, path: /s/, type: font }
